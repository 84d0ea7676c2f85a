// Enlarges a tile beside the real page, and steps through the tiles with the arrow keys.
const viewer = document.querySelector("dialog");
const part = (selector) => viewer.querySelector(selector);
const tiles = [...document.querySelectorAll("figure[data-real]")];
let current = 0;

function show(index) {
  current = (index + tiles.length) % tiles.length;
  const tile = tiles[current];
  const state = tile.querySelector("b").textContent;
  part("h2 b").textContent = state;
  part("h2 span").textContent = tile.dataset.what;
  part("a").href = tile.querySelector("a").href;
  part("ul").replaceWith(tile.querySelector("ul").cloneNode(true));
  part("#note").textContent = [state, tile.dataset.note].filter(Boolean).join(" · ");
  part("#real").src = tile.dataset.real;
  part("#mocked").src = tile.querySelector("img")?.src ?? "";
  viewer.className = tile.className;
  if (!viewer.open) viewer.showModal();
}

tiles.forEach((tile, index) => tile.querySelector("button").addEventListener("click", () => show(index)));
viewer.addEventListener("click", ({ target }) => {
  if (target === viewer) viewer.close();
  if (target.dataset.step) show(current + Number(target.dataset.step));
});
viewer.addEventListener("keydown", ({ key }) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (step) show(current + step);
});
viewer.addEventListener("close", () => tiles[current].querySelector("button").focus());

// The one thing drawn without wasm, for when the banner cannot be. Styles are set through the
// CSSOM, which a Content-Security-Policy does not restrict.

/** Shows a fixed message with a "Turn off" button, and gives its element. */
export function alert(message: string, turnOff: () => void): HTMLElement {
  const box = document.createElement("div");
  box.setAttribute("role", "alert");
  box.style.cssText =
    "position:fixed;z-index:2147483647;left:16px;bottom:16px;max-width:min(440px,100vw - 64px);padding:16px;" +
    "border-radius:12px;background:#1c1917;color:#fff;font:14px/1.5 system-ui,sans-serif";
  const button = document.createElement("button");
  button.textContent = "Turn off";
  button.style.cssText = "display:block;margin-top:8px;font:inherit";
  button.addEventListener("click", () => turnOff());
  box.append(message, button);
  (document.body ?? document.documentElement).append(box);
  return box;
}

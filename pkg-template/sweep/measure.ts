// Measures what can be seen in a page. It is sent to the browser as text, so it uses nothing outside itself.
import type { SweepLook, SweepSpill } from "../generated/types.js";

export type Measures = Pick<SweepLook, "texts" | "parts" | "ink" | "mainInk" | "sideways" | "spills">;

type Edges = Pick<DOMRect, "left" | "right" | "bottom">;

interface Box {
  path: string;
  rect: DOMRect;
  painted: boolean;
}

/** What an element's children inherit. */
interface Place {
  path: string;
  main: boolean;
  /** What clipping leaves of the page. */
  clip: Edges;
  /** The boxes that text here should stay in: the nearest, and the painted ones around it. */
  boxes: Box[];
}

export function measure(): Measures {
  const OBJECTS = /^(img|svg|canvas|video|iframe|object|embed|input|textarea|select|progress|meter)$/;
  const root = document.documentElement;
  const [texts, parts, spills] = [new Set<string>(), new Set<string>(), new Map<string, SweepSpill>()];
  const range = document.createRange();
  let ink = 0;
  let mainInk: number | undefined;

  function add(place: Place, text?: string) {
    ink++;
    if (place.main) mainInk = (mainInk ?? 0) + 1;
    if (text) texts.add(text);
  }

  function write(node: Text, style: CSSStyleDeclaration, place: Place) {
    const text = node.data.trim();
    if (!text) return;
    const start = node.data.indexOf(text);
    range.setStart(node, start);
    range.setEnd(node, start + text.length);
    const own = range.getBoundingClientRect();
    if (own.width === 0 || own.right + scrollX < 0) return;
    add(place, text);
    const [left, right] = [Math.max(own.left, place.clip.left), Math.min(own.right, place.clip.right)];
    const bottom = Math.min(own.bottom, place.clip.bottom);
    for (const { path, rect } of left < right && own.top < bottom ? place.boxes : []) {
      const [across, down] = [Math.max(right - rect.right, rect.left - left), bottom - rect.bottom];
      const known = spills.get(path);
      if (Math.max(across, down) <= Math.max(1, known?.across ?? 0, known?.down ?? 0)) continue;
      const sizes = { width: rect.width, height: rect.height, windowHeight: innerHeight };
      spills.set(path, { path, text, across, down, fontSize: parseFloat(style.fontSize), ...sizes });
    }
  }

  /** What a control or a childless element shows without a text node. */
  function ownText(element: Element): string | undefined {
    if (element instanceof HTMLSelectElement) return element.selectedOptions[0]?.text;
    if (element instanceof HTMLInputElement && /password|checkbox|radio/.test(element.type)) return undefined;
    if (element.matches("input, textarea")) return (element as HTMLInputElement).value;
    const drawn = ["::before", "::after"].map((pseudo) => getComputedStyle(element, pseudo).content);
    return drawn.filter((content) => content.startsWith('"')).join(" ");
  }

  function walk(element: Element, around: Place) {
    const style = getComputedStyle(element);
    const { display, position } = style;
    if (element.localName === "maple-mock" || style.opacity === "0") return;
    if (display !== "contents" && !element.checkVisibility()) return;
    const rect = element.getBoundingClientRect();
    const isPage = element === root || element === document.body;
    const isBlock = !isPage && display !== "inline" && display !== "contents";
    const clips = isBlock && (style.overflow !== "visible" || /paint|strict|content/.test(style.contain));
    if (clips && Math.min(rect.width, rect.height) <= 1) return;

    const role = element.getAttribute("role");
    // An id with a number in it is a record's, or was generated.
    const id = element.getAttribute("id")?.match(/^[a-z-]+$/i)?.[0] ?? "";
    const path = `${around.path}>${element.localName}${id && "#"}${id}`;
    const place = { ...around, path, main: around.main || element.localName === "main" || role === "main" };
    if (place.main) mainInk ??= 0;
    const painted =
      isBlock &&
      (style.backgroundColor !== "rgba(0, 0, 0, 0)" || style.backgroundImage !== "none" || style.borderWidth !== "0px");
    const isPlaced =
      /absolute|fixed|sticky/.test(position) ||
      (position === "relative" && style.inset !== "0px") ||
      [style.float, style.transform, style.translate].some((value) => value !== "none") ||
      style.margin.includes("-") ||
      style.textIndent.startsWith("-");
    if (isPlaced || clips) place.boxes = [];
    if (isBlock && !clips && !style.textIndent.startsWith("-") && element instanceof HTMLElement) {
      const box = { path: [path, ...element.classList].slice(0, 2).join("."), rect, painted };
      place.boxes = [box, ...place.boxes.filter(({ painted }) => painted)];
    }
    if (clips) {
      const { left, right, bottom } = around.clip;
      place.clip = {
        left: Math.max(left, rect.left),
        right: Math.min(right, rect.right),
        bottom: Math.min(bottom, rect.bottom),
      };
    }

    const slotted = element instanceof HTMLSlotElement ? element.assignedNodes({ flatten: true }) : [];
    const children = slotted.length > 0 ? slotted : [...(element.shadowRoot ?? element).childNodes];
    const shows = style.visibility === "visible";
    if (shows && rect.width > 0 && rect.height > 0) {
      for (const part of [`<${element.localName}`, `@${role}`, ...element.classList]) parts.add(part);
      const isObject = OBJECTS.test(element.localName);
      const isShape = painted && rect.width * rect.height < (innerWidth * innerHeight) / 2;
      const text = isObject || children.length === 0 ? ownText(element) : undefined;
      if (isObject || text || isShape || (painted && style.animationName !== "none")) add(place, text);
    }
    if (element.matches("select, textarea")) return;
    for (const child of children) {
      if (child instanceof Element) walk(child, place);
      else if (child instanceof Text && shows) write(child, style, place);
    }
  }

  walk(root, { path: "", main: false, clip: { left: -Infinity, right: Infinity, bottom: Infinity }, boxes: [] });
  // The body's overflow is the window's, unless the root has its own.
  const overflow = [root, document.body ?? root].map((element) => getComputedStyle(element).overflowX);
  const scrolls = !/hidden|clip/.test(overflow.find((value) => value !== "visible") ?? "");
  const { scrollWidth, clientWidth } = document.scrollingElement ?? root;
  const sideways = scrolls ? scrollWidth - clientWidth : 0;
  return { texts: [...texts], parts: [...parts], ink, mainInk, sideways, spills: [...spills.values()] };
}

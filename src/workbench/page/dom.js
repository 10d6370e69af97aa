// Views describe what should be on the page, and `patch` changes only what differs. So typing,
// focus, open folds and scrolling all outlive an answer.

/**
 * @typedef {{tag: string, props: Record<string, any>, children: Child[]}} Part
 * @typedef {Part | string} Child
 * @typedef {Child | false | null | undefined | Many} Content
 * @typedef {Content[]} Many
 */

/**
 * An element. Text given here stays text: only the `html` property, which is for the library's
 * answers, is markup. `open` is how a fold starts, after which it is the user's.
 * @param {string} name A tag and its classes: `p.help`.
 * @param {Record<string, any>} props
 * @param {Content[]} children
 * @returns {Part}
 */
export function h(name, props = {}, ...children) {
  const [tag, ...classes] = name.split(".");
  const all = [...classes, props.class].filter(Boolean).join(" ");
  const flat = /** @type {any[]} */ (children).flat(9).filter(Boolean);
  return { tag, props: { ...props, class: all || undefined }, children: flat };
}

/** @type {WeakMap<Node, Record<string, any>>} */
const drawn = new WeakMap();

/**
 * @param {Element} parent
 * @param {Child[]} children
 */
function patch(parent, children) {
  const kind = (/** @type {Child} */ child) =>
    typeof child === "string" ? "#text " : `${child.tag} ${child.props.id ?? child.props.class}`;
  const spare = [...parent.childNodes];
  const nodes = children.map((child) => {
    const at = spare.findIndex((node) => drawn.get(node)?.kind === kind(child));
    if (at >= 0) return spare.splice(at, 1)[0];
    return typeof child === "string" ? new Text() : document.createElement(child.tag);
  });
  for (const node of spare) node.remove();
  children.forEach((child, at) => {
    const node = nodes[at];
    if (parent.childNodes[at] !== node) parent.insertBefore(node, parent.childNodes[at] ?? null);
    if (typeof child !== "string") update(node, child, drawn.get(node));
    else if (node.nodeValue !== child) node.nodeValue = child;
    drawn.set(node, { ...(typeof child !== "string" && child.props), kind: kind(child) });
  });
}

/**
 * @param {any} element
 * @param {Part} part
 * @param {Record<string, any> | undefined} before
 */
function update(element, { tag, props, children }, before) {
  if (props.html === undefined) patch(element, children);
  else if (props.html !== before?.html) replace(element, props.html);
  for (const name of Object.keys({ ...before, ...props })) {
    const value = props[name];
    if (name === "kind" || name === "html" || (name === "open" && before)) continue;
    if (name.startsWith("on")) element[name] = value ?? null;
    else if (name === "checked" || (name === "value" && tag !== "option")) {
      if (element[name] !== value) element[name] = value;
    } else if (value === before?.[name]) continue;
    else if (value === undefined || value === false) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : value);
  }
}

/**
 * Puts an answer in place of the last, with the same folds open and the same scrolling.
 * @param {HTMLElement} place
 * @param {string} html
 */
function replace(place, html) {
  const folds = () => [...place.querySelectorAll("details")];
  const title = (/** @type {Element} */ fold) => fold.firstChild?.textContent?.split(":")[0];
  const scrollers = () => [...place.querySelectorAll(".scroll")];
  const open = folds()
    .filter((fold) => fold.open)
    .map(title);
  const offsets = scrollers().map((own) => own.scrollLeft);
  place.innerHTML = html;
  for (const fold of folds()) fold.open = open.includes(title(fold));
  scrollers().forEach((own, at) => (own.scrollLeft = offsets[at] ?? 0));
  for (const figure of place.querySelectorAll("figure")) {
    const buttons = ["png", "svg"].map((ending) => {
      const file = `${figure.dataset.chart}.${ending}`;
      return h(
        "button",
        { id: `get-${place.id}-${file}`, "data-file": file },
        `Save ${ending.toUpperCase()}`,
      );
    });
    patch(figure.appendChild(document.createElement("figcaption")), buttons);
  }
}

/**
 * Draws the page. What is being typed in stays where it is, and if what had the keyboard's focus
 * is gone, the nearest button takes over.
 * @param {Child[]} page
 */
export function draw(page) {
  const focused = /** @type {HTMLElement} */ (document.activeElement ?? document.body);
  const place = focused.getBoundingClientRect();
  const holders = [];
  for (let up = focused.parentElement; up; up = up.parentElement) holders.push(up);
  patch(document.body, page);
  if (focused !== document.activeElement) {
    const heir = document.getElementById(focused.id) ?? nearestButton(holders, place);
    heir?.focus({ preventScroll: true });
  } else if (focused.matches("main :is(input, textarea)")) {
    const moved = focused.getBoundingClientRect().top - place.top;
    const scrolls = (/** @type {Element} */ own) =>
      own.matches("main, .bench") && getComputedStyle(own).overflowY === "auto";
    if (Math.abs(moved) >= 1) holders.find(scrolls)?.scrollBy(0, moved);
  }
}

/**
 * @param {HTMLElement[]} holders From the innermost outwards.
 * @param {DOMRect} place
 */
function nearestButton(holders, place) {
  const distance = (/** @type {Element} */ own) => {
    const { left, top } = own.getBoundingClientRect();
    return Math.abs(top - place.top) + Math.abs(left - place.left) / 10;
  };
  for (const holder of holders.filter((own) => own.isConnected)) {
    const all = holder.querySelectorAll("button:not([tabindex='-1'], .skip), summary");
    const shown = [...all].filter((own) => own.checkVisibility());
    const [nearest] = shown.toSorted((one, other) => distance(one) - distance(other));
    if (nearest) return /** @type {HTMLElement} */ (nearest);
  }
  return undefined;
}

/** @param {string} text */
export function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

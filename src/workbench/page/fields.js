// Controls, each of which makes its change as a step that can be undone.

import { h } from "./dom.js";
import { faultOf } from "./faults.js";
import { change, page } from "./store.js";

/**
 * @typedef {import("./dom.js").Content} Content
 * @typedef {Record<string, any>} Props
 */

/**
 * A box to type in. With `rows`, it has several lines.
 * @param {string} id
 * @param {string} value
 * @param {(text: string) => unknown} set
 * @param {Props} props
 */
export function input(id, value, set, props = {}) {
  return h(props.rows ? "textarea" : "input", {
    id,
    value,
    spellcheck: "false",
    autocomplete: "off",
    autocapitalize: "off",
    oninput: (/** @type {any} */ { target }) => change(() => set(target.value), id),
    ...props,
  });
}

/**
 * A box whose text is no part of the work until it is finished, so Ctrl-Z in it is the browser's.
 * @param {string} id
 * @param {string} placeholder
 * @param {Props} props
 */
export function draft(id, placeholder, props = {}) {
  return h("input.draft", { id, placeholder, autocomplete: "off", ...props });
}

/** A style that gives each box of a column room for the longest text. @param {string[]} texts */
export function roomFor(texts) {
  return `--letters:${Math.min(40, Math.max(0, ...texts.map((text) => text.length)))}`;
}

/**
 * A value that is not among the choices is offered too, so that it is never changed unseen.
 * @param {string} id
 * @param {string} value
 * @param {(string | string[])[]} choices Each is a value, or its label and its value.
 * @param {(value: string) => unknown} set
 * @param {Props} props
 */
export function select(id, value, choices, set, props = {}) {
  const pairs = choices.map((own) => (typeof own === "string" ? [own, own] : own));
  if (pairs.every((pair) => pair[1] !== value)) pairs.push([value, value]);
  const onchange = (/** @type {any} */ { target }) => change(() => set(target.value));
  const options = pairs.map(([label, own]) => h("option", { value: own }, label));
  return h("select", { id, value, onchange, ...props }, options);
}

/**
 * @param {string} id
 * @param {string} label
 * @param {boolean} checked
 * @param {(checked: boolean) => unknown} set
 */
export function tick(id, label, checked, set) {
  const onchange = (/** @type {any} */ { target }) => change(() => set(target.checked));
  return h("label.tick", {}, h("input", { id, type: "checkbox", checked, onchange }), ` ${label}`);
}

/**
 * @param {string} id
 * @param {string} label
 * @param {() => unknown} act
 * @param {Props} props
 */
export function button(id, label, act, props = {}) {
  return h("button", { id, onclick: () => change(act), ...props }, label);
}

/** A heading that can be gone to. @param {string} id @param {string} title */
export function heading(id, title) {
  return h("h2", { id, tabindex: -1 }, title);
}

/** A button that goes to a heading further down. @param {string} id @param {string} label */
export function jump(id, label) {
  return button(`to-${id}`, `${label} ↓`, () => (page.reveal = `#${id}`));
}

/**
 * A button that adds a row, and puts the cursor in it so that what is typed next goes there.
 * @param {string} id
 * @param {string} label
 * @param {() => unknown} act
 * @param {string} box The id of the new row's first box.
 */
export function adder(id, label, act, box) {
  const onclick = () => {
    change(act);
    const added = /** @type {HTMLInputElement | null} */ (document.getElementById(box));
    added?.focus();
    added?.select();
  };
  return h("button", { id, onclick }, label);
}

/**
 * A control with its label, its help, and what is wrong with it.
 * @param {string} label
 * @param {import("./dom.js").Part} control
 * @param {string} help
 * @param {string} [fault]
 */
export function labelled(label, control, help = "", fault = faultOf(nameOf(control))) {
  const name = nameOf(control);
  return h(
    "div.field",
    { id: `around-${name}` },
    h("label", { for: control.props.id }, label),
    described(control, `help-${name}`, fault),
    h("p.help", { id: `help-${name}` }, help),
    h("p.fault", { id: `fault-${name}` }, fault),
  );
}

/** @param {import("./dom.js").Part} control */
function nameOf(control) {
  return control.props.id.replace("field-", "");
}

/**
 * @param {import("./dom.js").Part} control
 * @param {string} help The id of its help.
 * @param {string} [fault]
 */
export function described(control, help, fault) {
  control.props["aria-describedby"] = `${help} fault-${nameOf(control)}`;
  control.props["aria-invalid"] = Boolean(fault) && "true";
  return control;
}

/**
 * @param {string} id
 * @param {string} title
 * @param {Content[]} content
 */
export function fold(id, title, ...content) {
  return h("details", { id }, h("summary", {}, title), content);
}

/**
 * Buttons that save files of an answer.
 * @param {string} from
 * @param {Record<string, string>} files What each holds.
 */
export function downloads(from, files) {
  const items = Object.entries(files).map(([file, holds]) =>
    h("li", {}, h("button", { id: `get-${file}`, "data-file": file }, file), h("span", {}, holds)),
  );
  return [h("h2", {}, "Files to keep"), h("ul.files", { "data-from": from }, items)];
}

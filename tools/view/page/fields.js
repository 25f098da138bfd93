// The labelled controls that the panel is made of.
import { h } from "./dom.js";

/** @param {string} title @param {...import("./dom.js").Child} children */
export function section(title, ...children) {
  return h("section", { ariaLabel: title }, h("h2", "", title), ...children);
}

/**
 * A slider with a box for an exact number, which may lie outside the slider's range.
 * @param {string} label
 * @param {{min: number, max: number, step: number}} range
 * @param {number} value
 * @param {(value: number) => void} onInput
 * @param {(value: number) => boolean} [allows] Which typed numbers are taken. By default, those in the range.
 */
export function numberField(label, { min, max, step }, value, onInput, allows = (x) => x >= min && x <= max) {
  const slider = h("input", { type: "range", ariaLabel: label, min: `${min}`, max: `${max}`, step: `${step}` });
  const box = h("input", { type: "number", ariaLabel: `${label} value`, step: step === 1 ? "1" : "any" });
  const show = () => (slider.value = box.value = `${Number(value.toPrecision(6))}`);
  slider.oninput = () => {
    value = slider.valueAsNumber;
    show();
    onInput(value);
  };
  box.onchange = () => {
    const typed = box.valueAsNumber;
    if (Number.isFinite(typed) && allows(typed)) onInput((value = typed));
    show();
  };
  show();
  return h("div", "field", h("span", "", label), slider, box);
}

/** @param {string} label @param {boolean} checked @param {(checked: boolean) => void} onChange */
export function switchField(label, checked, onChange) {
  const input = h("input", { type: "checkbox", className: "switch", checked, onchange: () => onChange(input.checked) });
  return h("label", "field", h("span", "wide", label), input);
}

/**
 * @template Value
 * @param {string} label
 * @param {[Value, string][]} choices Values with their names.
 * @param {Value} value
 * @param {(value: Value) => void} onChange
 */
export function choiceField(label, choices, value, onChange) {
  const options = choices.map(([each, name]) => h("option", { selected: each === value }, name));
  const select = h(
    "select",
    { ariaLabel: label, onchange: () => onChange(choices[select.selectedIndex][0]) },
    ...options,
  );
  return h("div", "field", h("span", "", label), select);
}

/** @param {string} label @param {string} hex @param {(hex: string) => void} onInput */
export function colourField(label, hex, onInput) {
  const input = h("input", { type: "color", value: hex, oninput: () => onInput(input.value) });
  return h("label", "field", h("span", "", label), input);
}

/** @param {string} label @param {() => string} text */
export function copyButton(label, text) {
  const button = h("button", "", label);
  button.onclick = async () => {
    button.textContent = await navigator.clipboard.writeText(text()).then(
      () => "Copied",
      () => "The browser refused",
    );
    setTimeout(() => (button.textContent = label), 1500);
  };
  return button;
}

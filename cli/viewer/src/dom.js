// DOM utilities. The scripts share one scope, and each uses only those that `sono` concatenates before it.
/* exported getElement, createSentence, resetCanvas, clamp */

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function getElement(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no ${type.name} with the ID ${id}`);
  return element;
}

/**
 * Strings in `children` become text nodes, so a name is never parsed as markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {(Node | string)[]} children
 */
function createElement(tag, ...children) {
  const element = document.createElement(tag);
  element.append(...children);
  return element;
}

/**
 * Isolates each name, so that right-to-left text cannot reorder the words and numbers beside it.
 * @param {Sentence} sentence
 */
function createSentence(sentence) {
  return sentence.map((part) => (typeof part === "string" ? part : createElement("bdi", part.name)));
}

/**
 * Clears `canvas` at the screen's resolution, and returns a context that draws in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
function resetCanvas(canvas) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

/**
 * @param {number} value
 * @param {number} min
 * @param {number} max
 */
function clamp(value, min, max) {
  return Math.min(max, Math.max(min, value));
}

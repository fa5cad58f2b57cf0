// Tells clicks, taps and drags apart.

/** A press that moves further than this many CSS pixels is a drag. */
const SLOP = 6;

/**
 * @typedef {object} GestureListener
 * @property {(event: PointerEvent | null) => void} hover Null when the mouse leaves.
 * @property {(event: MouseEvent, touched: boolean) => void} click
 * @property {(event: PointerEvent) => boolean} canDrag Whether a drag can start there.
 * @property {(start: PointerEvent) => void} grab
 * @property {(event: PointerEvent) => void} drag
 * @property {(event: PointerEvent | null) => void} drop Null when the browser takes the pointer away.
 */

/** @param {HTMLElement} element @param {GestureListener} listener @param {AbortSignal} signal */
export function watchGestures(element, listener, signal) {
  /** @type {PointerEvent | null} A press that can become a drag. */
  let press = null;
  let dragged = false;
  let touched = false;
  /**
   * @template {keyof HTMLElementEventMap} Type
   * @param {Type} type @param {(event: HTMLElementEventMap[Type]) => void} run
   */
  const on = (type, run) => element.addEventListener(type, run, { signal, passive: false });

  /** @param {PointerEvent} event @param {boolean} lost */
  function release(event, lost) {
    if (event.pointerId !== press?.pointerId) return;
    press = null;
    if (dragged) listener.drop(lost ? null : event);
  }

  on("pointerdown", (event) => {
    if (!event.isPrimary) return;
    [touched, dragged] = [event.pointerType === "touch", false];
    press = event.button === 0 && listener.canDrag(event) ? event : null;
    if (press) element.setPointerCapture(event.pointerId);
  });
  on("pointermove", (event) => {
    if (event.pointerId !== press?.pointerId) return event.pointerType === "touch" || listener.hover(event);
    if (!dragged && Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > SLOP) {
      dragged = true;
      listener.grab(press);
    }
    if (dragged) listener.drag(event);
  });
  on("pointerup", (event) => release(event, false));
  on("pointercancel", (event) => release(event, true));
  on("pointerleave", (event) => event.pointerType === "touch" || listener.hover(null));
  on("click", (event) => dragged || listener.click(event, touched));
  // A finger on a piece drags it. Anywhere else, it still scrolls the page.
  on("touchmove", (event) => press && event.cancelable && event.preventDefault());
  // A click must not take the focus, or the arrow keys would stop stepping through the game.
  on("mousedown", (event) => event.preventDefault());
}

// Turns mouse, pen and touch input on a canvas into taps, drags and zooms. Positions are CSS pixels
// in the canvas.

const TAP_PIXELS = 6;

/**
 * Calls `handlers` for gestures. All are optional: `tap(x, y, event)`, `hover(x, y)`,
 * `zoom(factor, x, y)`, and for a drag `grab(x, y, event)` at its start, `drag(x, y, dx, dy)`
 * and `drop(x, y)`.
 */
export function watchGestures(canvas, handlers) {
  const pointers = new Map();
  let began = null; // where the only pointer went down, until it has moved too far for a tap
  let isDragging = false;
  const placeOf = (event) => {
    const box = canvas.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  };
  const endDrag = (at) => {
    if (isDragging) handlers.drop?.(...at);
    isDragging = false;
  };

  canvas.style.touchAction = "none";
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, placeOf(event));
    began = pointers.size === 1 ? placeOf(event) : null;
    endDrag([...pointers.values()][0]);
  });
  canvas.addEventListener("pointermove", (event) => {
    const [at, before] = [placeOf(event), pointers.get(event.pointerId)];
    if (!before) return handlers.hover?.(...at);
    pointers.set(event.pointerId, at);
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (other) {
      const factor = apart(at, other) / Math.max(apart(before, other), 1);
      return handlers.zoom?.(factor || 1, (at[0] + other[0]) / 2, (at[1] + other[1]) / 2);
    }
    if (began && apart(at, began) > TAP_PIXELS) {
      handlers.grab?.(...began, event);
      [began, isDragging] = [null, true];
    }
    if (isDragging) handlers.drag?.(...at, at[0] - before[0], at[1] - before[1]);
  });
  for (const name of ["pointerup", "pointercancel"]) {
    canvas.addEventListener(name, (event) => {
      if (began && name === "pointerup") handlers.tap?.(...placeOf(event), event);
      endDrag(placeOf(event));
      pointers.delete(event.pointerId);
      began = null;
    });
  }
  const turn = (event) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    handlers.zoom?.(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.0015)), ...placeOf(event));
  };
  canvas.addEventListener("wheel", turn, { passive: false });
}

function apart([ax, ay], [bx, by]) {
  return Math.hypot(ax - bx, ay - by);
}

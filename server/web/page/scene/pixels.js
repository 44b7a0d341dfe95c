// Small helpers for off-screen canvases.

export function newCanvas(width, height) {
  return Object.assign(document.createElement("canvas"), { width, height });
}

/** Returns a copy of the pixels in a rectangle of an image. */
export function pixelsOf(image, [x, y, width, height] = [0, 0, image.width, image.height]) {
  const context = newCanvas(width, height).getContext("2d", { willReadFrequently: true });
  context.drawImage(image, -x, -y);
  return context.getImageData(0, 0, width, height);
}

export function canvasOf(pixels) {
  const canvas = newCanvas(pixels.width, pixels.height);
  canvas.getContext("2d").putImageData(pixels, 0, 0);
  return canvas;
}

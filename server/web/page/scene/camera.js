// A canvas and the part of the map that it shows. Screen positions are CSS pixels in the canvas.

export class Camera {
  x = 0; // the map position at the centre of the canvas
  y = 0;
  scale = 24; // pixels per map unit
  minScale = 0.01;
  maxScale = 120;
  leastBodyPixels = 3; // bodies are drawn with at least this radius, at any zoom
  width = 1;
  height = 1;
  density = 1; // device pixels per CSS pixel

  constructor(canvas) {
    this.canvas = canvas;
    this.context = canvas.getContext("2d");
  }

  /** Resizes the canvas to the size that CSS gives it. Call it before each frame. */
  resize() {
    const { canvas } = this;
    this.density = Math.min(devicePixelRatio, 2);
    this.width = Math.max(canvas.clientWidth, 1);
    this.height = Math.max(canvas.clientHeight, 1);
    const [width, height] = [this.width, this.height].map((each) => Math.round(each * this.density));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  }

  /** Returns the context, transformed for drawing in map units. */
  onMap() {
    const [x, y] = this.toScreen(0, 0);
    const scale = this.scale * this.density;
    this.context.setTransform(scale, 0, 0, scale, x * this.density, y * this.density);
    return this.context;
  }

  /** Returns the context, transformed for drawing in CSS pixels. */
  onScreen() {
    this.context.setTransform(this.density, 0, 0, this.density, 0, 0);
    return this.context;
  }

  toScreen(x, y) {
    return [(x - this.x) * this.scale + this.width / 2, (y - this.y) * this.scale + this.height / 2];
  }

  toMap(x, y) {
    return [(x - this.width / 2) / this.scale + this.x, (y - this.height / 2) / this.scale + this.y];
  }

  /** The visible part of the map as `[left, top, right, bottom]`, in map units. */
  get bounds() {
    return [...this.toMap(0, 0), ...this.toMap(this.width, this.height)];
  }

  /** Zooms about a screen point, keeping the map position under it fixed. */
  zoom(factor, x = this.width / 2, y = this.height / 2) {
    const before = this.toMap(x, y);
    this.scale = Math.min(Math.max(this.scale * factor, this.minScale), this.maxScale);
    const after = this.toMap(x, y);
    this.x += before[0] - after[0];
    this.y += before[1] - after[1];
  }

  fit([left, top, right, bottom]) {
    this.x = (left + right) / 2;
    this.y = (top + bottom) / 2;
    const scale = 0.96 * Math.min(this.width / (right - left), this.height / (bottom - top));
    this.scale = Math.min(scale, this.maxScale);
  }
}

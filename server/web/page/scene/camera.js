// A canvas, and which part of the map it shows. Screen positions are CSS pixels within the canvas.

export class Camera {
  x = 0; // the map's point at the middle
  y = 0;
  scale = 24; // pixels to a map unit
  minScale = 0.01;
  maxScale = 120;
  leastBodyPixels = 3; // the radius below which no body is drawn, however far away
  width = 1;
  height = 1;
  density = 1; // the canvas's own pixels to a CSS pixel

  constructor(canvas) {
    this.canvas = canvas;
    this.context = canvas.getContext("2d");
  }

  /** Before each frame. The canvas follows the size that CSS gives it. */
  resize() {
    const { canvas } = this;
    this.density = Math.min(devicePixelRatio, 2);
    this.width = Math.max(canvas.clientWidth, 1);
    this.height = Math.max(canvas.clientHeight, 1);
    const [width, height] = [this.width, this.height].map((each) => Math.round(each * this.density));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  }

  /** The context, set for drawing in map units. */
  onMap() {
    const [x, y] = this.toScreen(0, 0);
    const scale = this.scale * this.density;
    this.context.setTransform(scale, 0, 0, scale, x * this.density, y * this.density);
    return this.context;
  }

  /** The context, set for drawing in CSS pixels. */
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

  /** `[left, top, right, bottom]` of what it shows, in map units. */
  get bounds() {
    return [...this.toMap(0, 0), ...this.toMap(this.width, this.height)];
  }

  /** The map's point under that point of the screen stays where it is. */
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

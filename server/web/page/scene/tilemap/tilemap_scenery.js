// Draws a tilemap through a camera: the layers below the bodies, those among them, and those above.

import { NIGHT } from "../colours.js";
import { newCanvas } from "../pixels.js";
import { drawObject, LayerPainter, reachOf } from "./layer_painter.js";
import { LayerStack } from "./layer_stack.js";
import { NUMBER_BITS } from "./tilemap.js";

const FRAME_BUDGET_MS = 8; // for painting, below the bodies and again above them
const FIRST_BUDGET_MS = 250; // a short wait is better than a first frame with holes
const ANIMATED_FROM_SCALE = 8;
const MIN_PROP_PIXELS = 2;

export class TilemapScenery {
  isComplete = false; // whether the last frame showed everything as it should be
  #tilemap;
  #pixels; // the map's pixels in a map unit, across and down
  #stacks = [];
  #props = []; // objects that are sorted among the bodies
  #pictured = []; // the layers that the minimap shows
  #budget = FIRST_BUDGET_MS;
  #lastScale = 0;

  /** `scale` is the number of map units in a cell. */
  constructor(tilemap, scale) {
    this.#tilemap = tilemap;
    this.#pixels = tilemap.cell.map((each) => each / scale);
    for (const layer of tilemap.layers) this.#add(layer);
    this.#pictured.sort((one, other) => one.order - other.order);
    this.doorNames = new Set(this.#props.map(({ object }) => object.door));
  }

  /** Returns the next scale up at which each of the art's pixels is the same size on screen. */
  crispScale(scale, density) {
    const ratio = (scale * density) / this.#pixels[0];
    return this.#tilemap.smooth || ratio < 1 ? scale : (Math.ceil(ratio) * this.#pixels[0]) / density;
  }

  drawBelow(camera, seconds) {
    const { context, canvas, scale } = camera;
    if (scale >= ANIMATED_FROM_SCALE) this.#tilemap.animate(1000 * seconds);
    // A zoom out by more than a step needs many new squares at once.
    const isJump = scale < this.#lastScale / 1.5;
    [this.#budget, this.#lastScale] = [!this.#lastScale || isJump ? FIRST_BUDGET_MS : FRAME_BUDGET_MS, scale];
    context.resetTransform();
    this.#fillBackground(context, canvas);
    this.isComplete = this.#drawStacks(camera, false);
  }

  drawAbove(camera) {
    this.isComplete = this.#drawStacks(camera, true) && this.isComplete;
  }

  /** Returns the props in view, as `{depth, draw()}`. The depth is a y on the screen. */
  props(camera, doors) {
    const { context, canvas, density } = camera;
    const { origin, scale } = this.#viewOf(camera);
    const [seen, stretch] = [[], Math.max(...scale)];
    for (const { layer, object, imageOf } of this.#props) {
      const x = origin[0] + Math.round((object.x + layer.offset[0]) * scale[0]);
      const y = origin[1] + Math.round((object.y + layer.offset[1]) * scale[1]);
      const reach = object.reach * stretch;
      if (x + reach < 0 || x - reach > canvas.width || y + reach < 0 || y - reach > canvas.height) continue;
      if (reach < MIN_PROP_PIXELS || (object.door !== undefined && doors?.[object.door])) continue;
      const draw = () => {
        context.setTransform(scale[0], 0, 0, scale[1], x, y);
        context.globalAlpha = layer.opacity;
        context.imageSmoothingEnabled = this.#tilemap.smooth || stretch < 1;
        drawObject(context, object, this.#tileOf(object), imageOf);
        context.resetTransform();
        context.globalAlpha = 1;
        context.imageSmoothingEnabled = true;
      };
      seen.push({ depth: y / density, draw });
    }
    return seen;
  }

  /** Paints a box of the map on a new canvas, at about `pixels` canvas pixels per map unit. */
  picture(box, pixels) {
    const [left, top, right, bottom] = box.map((edge, side) => edge * this.#pixels[side % 2]);
    const scale = pixels / Math.max(...this.#pixels);
    const canvas = newCanvas(...[right - left, bottom - top].map((each) => Math.max(Math.round(each * scale), 1)));
    const painter = new LayerPainter(this.#tilemap, canvas.getContext("2d"), left, top, scale);
    this.#fillBackground(painter.context, canvas);
    for (const layer of this.#pictured) painter.paint(layer);
    return { canvas, box };
  }

  #add(whole) {
    const isProp = (object) => whole.y_sort || object.door !== undefined;
    const [objects, imageOf] = [whole.objects ?? [], this.#tilemap.imagesFor(whole)];
    for (const object of objects) {
      object.reach = reachOf(object, this.#tileOf(object));
      if (isProp(object)) this.#props.push({ layer: whole, object, imageOf });
    }
    const order = whole.y_sort ? 1 : whole.above ? 2 : 0;
    this.#pictured.push({ ...whole, order, objects: objects.filter(({ door }) => door === undefined) });
    const layer = { ...whole, objects: objects.filter((object) => !isProp(object)) };
    if (layer.type === "objects" && !layer.objects.length) return;
    const last = this.#stacks.findLast(({ above }) => above === layer.above);
    if (last && String(last.parallax) === String(layer.parallax)) last.layers.push(layer);
    else this.#stacks.push(new LayerStack(this.#tilemap, [layer]));
  }

  #tileOf(object) {
    return this.#tilemap.tiles[object.cell & NUMBER_BITS];
  }

  #fillBackground(context, { width, height }) {
    const [red, green, blue, alpha] = this.#tilemap.background ?? [0, 0, 0, 0];
    const own = `rgb(${255 * red} ${255 * green} ${255 * blue} / ${alpha})`;
    for (const colour of alpha === 1 ? [own] : alpha ? [NIGHT, own] : [NIGHT]) {
      context.fillStyle = colour;
      context.fillRect(0, 0, width, height);
    }
  }

  #drawStacks(camera, above) {
    const [{ context }, view, deadline] = [camera, this.#viewOf(camera), performance.now() + this.#budget];
    context.save();
    context.resetTransform();
    const done = this.#stacks.map((stack) => stack.above !== above || stack.draw(context, view, deadline));
    context.restore();
    return done.every(Boolean);
  }

  /** Returns the map's corner and pixel size in the canvas's pixels, and the map's pixel in its middle. */
  #viewOf(camera) {
    return {
      origin: camera.toScreen(0, 0).map((each) => Math.round(each * camera.density)),
      scale: this.#pixels.map((each) => (camera.scale * camera.density) / each),
      centre: [camera.x * this.#pixels[0], camera.y * this.#pixels[1]],
    };
  }
}

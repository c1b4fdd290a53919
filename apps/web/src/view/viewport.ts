// The canvas, its lights and ground, and a camera that orbits the character.

import {
  type Box3,
  DirectionalLight,
  GridHelper,
  HemisphereLight,
  MathUtils,
  NeutralToneMapping,
  PerspectiveCamera,
  PMREMGenerator,
  Scene,
  Spherical,
  Vector3,
  WebGLRenderer,
} from 'three';
import { OrbitControls } from 'three/addons/controls/OrbitControls.js';
import { RoomEnvironment } from 'three/addons/environments/RoomEnvironment.js';

/** What a key adds to the camera's angles, in radians, and multiplies its distance by. */
const keySteps: Record<string, { theta?: number; phi?: number; zoom?: number }> = {
  ArrowLeft: { theta: 0.2 },
  ArrowRight: { theta: -0.2 },
  ArrowUp: { phi: -0.15 },
  ArrowDown: { phi: 0.15 },
  '+': { zoom: 0.85 },
  '=': { zoom: 0.85 },
  '-': { zoom: 1 / 0.85 },
};

export class Viewport {
  readonly scene = new Scene();
  /** The diagonal of what was last framed, in metres. */
  size = 1;
  readonly #renderer: WebGLRenderer;
  readonly #camera = new PerspectiveCamera(30);
  readonly #controls: OrbitControls;
  readonly #grid = new GridHelper(20, 20, 0x8d97a8, 0x8d97a8);
  readonly #followed = new Vector3();

  /** Throws if the browser has no WebGL. `redraw` is called when the picture is out of date. */
  constructor(canvas: HTMLCanvasElement, redraw: () => void) {
    this.#renderer = new WebGLRenderer({ canvas, antialias: true, alpha: true });
    this.#renderer.toneMapping = NeutralToneMapping;
    this.#controls = new OrbitControls(this.#camera, canvas);
    this.#controls.addEventListener('change', redraw);
    new ResizeObserver(redraw).observe(canvas);
    canvas.addEventListener('keydown', (event) => this.#press(event));

    // Metal shows only what it reflects.
    const room = new PMREMGenerator(this.#renderer).fromScene(
      new RoomEnvironment(),
      0.04,
      0.1,
      100,
      { size: 32 },
    );
    this.scene.environment = room.texture;
    this.scene.environmentIntensity = 0.4;
    const key = new DirectionalLight(0xffffff, 1.4);
    key.position.set(1, 2, 3);
    key.target.position.set(0, 0, -1);
    this.#camera.add(key, key.target);
    Object.assign(this.#grid.material, { transparent: true, opacity: 0.22 });
    this.scene.add(this.#camera, this.#grid, new HemisphereLight(0xffffff, 0x50545c, 0.7));
  }

  /** Shows all of `box`. `center` is what `follow` will be given. */
  frame(box: Box3, center: Vector3): void {
    this.#fitCanvas();
    this.size = box.getSize(new Vector3()).length() || 1;
    const camera = this.#camera;
    const reach = Math.tan(MathUtils.degToRad(camera.fov / 2)) * Math.min(camera.aspect, 1);
    box.getCenter(this.#controls.target);
    camera.position
      .setFromSphericalCoords((0.6 * this.size) / reach, 1.38, 0.5)
      .add(this.#controls.target);
    camera.near = this.size / 50;
    camera.far = this.size * 200;
    this.#grid.scale.setScalar(2 ** Math.round(Math.log2(this.size / 4)));
    this.#followed.copy(center);
    this.#controls.update();
  }

  /** Keeps a character that travels in the picture. Small movements leave the camera still. */
  follow(center: Vector3): void {
    const offset = center.clone().sub(this.#followed);
    const excess = offset.length() - 0.12 * this.size;
    if (!(excess > 0)) return;
    offset.setLength(excess);
    for (const moved of [this.#followed, this.#camera.position, this.#controls.target])
      moved.add(offset);
  }

  draw(): void {
    this.#fitCanvas();
    const cell = this.#grid.scale.x;
    this.#grid.position
      .copy(this.#followed)
      .setY(0)
      .divideScalar(cell)
      .round()
      .multiplyScalar(cell);
    this.#camera.updateProjectionMatrix();
    this.#renderer.render(this.scene, this.#camera);
  }

  #fitCanvas(): void {
    const canvas = this.#renderer.domElement;
    const ratio = Math.min(devicePixelRatio, 2);
    const width = Math.max(Math.round(canvas.clientWidth * ratio), 1);
    const height = Math.max(Math.round(canvas.clientHeight * ratio), 1);
    if (canvas.width !== width || canvas.height !== height)
      this.#renderer.setSize(width, height, false);
    this.#camera.aspect = width / height;
  }

  #press(event: KeyboardEvent): void {
    const step = keySteps[event.key];
    if (!step || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    const { position } = this.#camera;
    const orbit = new Spherical().setFromVector3(position.sub(this.#controls.target));
    orbit.set(
      orbit.radius * (step.zoom ?? 1),
      orbit.phi + (step.phi ?? 0),
      orbit.theta + (step.theta ?? 0),
    );
    position.setFromSpherical(orbit.makeSafe()).add(this.#controls.target);
    this.#controls.update();
  }
}

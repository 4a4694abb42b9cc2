// The viewer's own camera, which takes over from the director's when they drag.

import {
  MathUtils,
  type Mesh,
  OrthographicCamera,
  PerspectiveCamera,
  Raycaster,
  Vector2,
  Vector3,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

export type Lens = PerspectiveCamera | OrthographicCamera;

/** Metres to the point that the view turns round: at least, and at most. */
const [NEAREST_PIVOT, FARTHEST_PIVOT] = [1, 15];
/** Pixels that a press must move before it is a drag. */
const DRAG = 8;
/** Metres that the camera stays above the ground. */
const CLEARANCE = 0.2;

export class LookAround {
  isActive = false;
  readonly camera = new PerspectiveCamera();
  private readonly orbit: OrbitControls;
  /** Where a press began, for as long as it has not moved far. */
  private press: Vector2 | null = null;
  private lowest = -Infinity;

  constructor(
    canvas: HTMLCanvasElement,
    private readonly meshes: Mesh[],
    private readonly directors: () => Lens,
    onChange: () => void,
  ) {
    const place = (event: PointerEvent): Vector2 => new Vector2(event.clientX, event.clientY);
    canvas.addEventListener("pointerdown", (event) => Object.assign(this, { press: place(event) }));
    canvas.addEventListener("pointermove", (event) => {
      if (this.press && this.press.distanceTo(place(event)) > DRAG) this.press = null;
    });
    addEventListener("pointerup", () => Object.assign(this, { press: null }));
    this.orbit = new OrbitControls(this.camera, canvas);
    this.orbit.addEventListener("start", () => this.startFromDirector());
    this.orbit.addEventListener("change", () => {
      this.camera.position.y = Math.max(this.camera.position.y, this.lowest);
      this.camera.lookAt(this.orbit.target);
      this.isActive ||= !this.press;
      onChange();
    });
  }

  /** Radians. */
  turn(left: number, up: number): void {
    this.startFromDirector();
    this.orbit.rotateLeft(left);
    this.orbit.rotateUp(up);
  }

  private startFromDirector(): void {
    if (this.isActive) return;
    const [from, ray] = [this.directors(), new Raycaster()];
    ray.setFromCamera(new Vector2(), from);
    const shown = this.meshes.filter((mesh) => mesh.visible);
    const hit = ray.intersectObjects(shown, false).at(0);
    ray.set(from.position, new Vector3(0, -1, 0));
    const ground = ray.intersectObjects(shown, false).at(0) ?? hit;
    this.lowest = Math.min(from.position.y, (ground?.point.y ?? -Infinity) + CLEARANCE);
    const isFlat = from instanceof OrthographicCamera;
    const distance = MathUtils.clamp(
      hit?.distance ?? FARTHEST_PIVOT,
      NEAREST_PIVOT,
      isFlat ? 1000 : FARTHEST_PIVOT,
    );
    const fov = isFlat ? MathUtils.radToDeg(2 * Math.atan(from.top / distance)) : from.fov;
    Object.assign(this.camera, { fov, near: isFlat ? 0.1 : from.near, far: from.far });
    this.camera.position.copy(from.position);
    this.orbit.target.copy(from.getWorldDirection(new Vector3()).multiplyScalar(distance).add(from.position));
    // A press that never becomes a drag leaves the view with the director.
    this.orbit.update();
    this.isActive = false;
  }
}

/* exported Camera */

/** An orthographic orbit camera in render space. It keeps lengths comparable and needs no near plane. */
class Camera {
  yaw = 0.35;
  pitch = 1.05;
  /** @type {Vector} */
  centre = [0, 0, 0];
  pixelsPerMetre = 10;

  /**
   * @param {HTMLElement} view
   * @param {HTMLElement} dragTarget The element that receives drags.
   * @param {() => void} onChange
   */
  constructor(view, dragTarget, onChange) {
    this.view = view;
    dragTarget.addEventListener("contextmenu", (event) => event.preventDefault());
    dragTarget.addEventListener("pointerdown", (event) => dragTarget.setPointerCapture(event.pointerId));
    dragTarget.addEventListener("pointermove", (event) => {
      if (!dragTarget.hasPointerCapture(event.pointerId)) return;
      if (event.shiftKey || event.buttons !== 1) {
        this.panByPixels(-event.movementX, -event.movementY);
      } else {
        this.yaw -= event.movementX * 0.006;
        this.pitch = clamp(this.pitch + event.movementY * 0.006, 0, Math.PI / 2);
      }
      onChange();
    });
    view.addEventListener(
      "wheel",
      (event) => {
        event.preventDefault();
        const bounds = view.getBoundingClientRect();
        const [x, y] = [
          event.clientX - bounds.left - bounds.width / 2,
          event.clientY - bounds.top - bounds.height / 2,
        ];
        // Zoom about the pointer.
        this.panByPixels(x, y);
        this.pixelsPerMetre = clamp(this.pixelsPerMetre * Math.exp(-event.deltaY * 0.0015), 1e-3, 1e4);
        this.panByPixels(-x, -y);
        onChange();
      },
      { passive: false },
    );
  }

  /** @returns {[right: Vector, up: Vector, back: Vector]} */
  getAxes() {
    const [sinYaw, cosYaw] = [Math.sin(this.yaw), Math.cos(this.yaw)];
    const [sinPitch, cosPitch] = [Math.sin(this.pitch), Math.cos(this.pitch)];
    return [
      [cosYaw, 0, -sinYaw],
      [-sinYaw * sinPitch, cosPitch, -cosYaw * sinPitch],
      [sinYaw * cosPitch, sinPitch, cosYaw * cosPitch],
    ];
  }

  /**
   * Returns the offset of `point` from the centre component the camera's axes, in metres.
   * @param {Vector} point
   */
  toViewSpace(point) {
    return this.getAxes().map((axis) =>
      axis.reduce((sum, component, i) => sum + component * (point[i] - this.centre[i]), 0),
    );
  }

  /**
   * @param {Vector} point
   * @returns {[x: number, y: number]}
   */
  projectPoint(point) {
    const [x, y] = this.toViewSpace(point);
    return [
      this.view.clientWidth / 2 + x * this.pixelsPerMetre,
      this.view.clientHeight / 2 - y * this.pixelsPerMetre,
    ];
  }

  /**
   * @param {number} x In pixels, as is `y`.
   * @param {number} y
   */
  panByPixels(x, y) {
    const [right, up] = this.getAxes();
    for (const i of [0, 1, 2]) this.centre[i] += (right[i] * x - up[i] * y) / this.pixelsPerMetre;
  }

  /**
   * @param {Vector[]} points
   * @param {number} marginMetres
   */
  fitPoints(points, marginMetres) {
    if (points.length === 0) return;
    this.centre = [...points[0]];
    const offsets = points.map((point) => this.toViewSpace(point));
    const [x, y] = [0, 1].map((axis) => {
      const min = offsets.reduce((bound, offset) => Math.min(bound, offset[axis]), 0);
      const max = offsets.reduce((bound, offset) => Math.max(bound, offset[axis]), 0);
      return { middle: (min + max) / 2, size: max - min + 2 * marginMetres };
    });
    this.pixelsPerMetre = 0.88 * Math.min(this.view.clientWidth / x.size, this.view.clientHeight / y.size);
    this.panByPixels(x.middle * this.pixelsPerMetre, -y.middle * this.pixelsPerMetre);
  }
}

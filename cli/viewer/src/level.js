// Draws the level with WebGL, clipped from above to show the interiors.
/* exported LevelRenderer, computeLevelCorners */

const VERTEX_SHADER = `#version 300 es
layout(location = 0) in vec3 vertex;
layout(location = 1) in mat4x3 transform;
uniform mat3 axes;
uniform vec3 centre, scale;
out vec3 position;
void main() {
  position = transform * vec4(vertex, 1) - centre;
  gl_Position = vec4(position * axes * scale, 1);
}`;

const FRAGMENT_SHADER = `#version 300 es
precision highp float;
in vec3 position;
uniform vec3 tint;
uniform vec3 cutStart, cutSlope;
uniform float outlineWidth;
out vec4 colour;
void main() {
  vec3 normal = normalize(cross(dFdx(position), dFdy(position)));
  float fraction = clamp(dot(position.xz - cutStart.xz, cutSlope.xz), 0.0, 1.0);
  float depth = cutStart.y + fraction * cutSlope.y - position.y;
  if (depth < 0.0) discard;
  float light = 0.5 + 0.3 * abs(normal.y) + 0.22 * abs(dot(normal, vec3(0.8, 0.5, 0.33)));
  light *= 0.7 + 0.3 * exp(-max(0.0, cutStart.y - position.y) / 12.0);
  bool isOutline = depth < outlineWidth && abs(normal.y) < 0.9;
  colour = vec4(tint * (isOutline ? 0.3 : light), 1);
}`;

const STATIC_TINT = [0.93, 0.95, 0.98];
const DYNAMIC_TINT = [1.15, 0.9, 0.5];

/** @param {string} base64 */
function decodeBase64(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes.buffer;
}

const meshes = timeline.level.meshes.map((mesh) => {
  const vertices = new Float32Array(decodeBase64(mesh.vertices));
  const bounds = [Math.min, Math.max].map((selectBound) => {
    const bound = [...vertices.subarray(0, 3)];
    vertices.forEach((value, i) => (bound[i % 3] = selectBound(bound[i % 3], value)));
    return bound;
  });
  return { vertices, indices: new Uint32Array(decodeBase64(mesh.indices)), bounds };
});

/**
 * Returns the three axes and the translation of `instance`, in render space.
 * @param {Instance} instance
 */
function getTransformColumns(instance) {
  return [0, 3, 6, 9].map((first) => toRenderSpace(instance.transform.slice(first, first + 3)));
}

/** Returns the corners of every instance's bounding box. */
function computeLevelCorners() {
  return timeline.level.instances
    .filter(({ meshIndex }) => meshes[meshIndex].indices.length > 0)
    .flatMap((instance) => {
      const columns = getTransformColumns(instance);
      const { bounds } = meshes[instance.meshIndex];
      return [0, 1, 2, 3, 4, 5, 6, 7].map((corner) => {
        const [x, y, z] = [0, 1, 2].map((axis) => bounds[(corner >> axis) & 1][axis]);
        return /** @type {Vector} */ (
          columns[3].map(
            (translation, i) => translation + columns[0][i] * x + columns[1][i] * y + columns[2][i] * z,
          )
        );
      });
    });
}

class LevelRenderer {
  /** @type {Map<number, { count: number, buffer: WebGLBuffer }>} */
  dynamicBatches = new Map();
  keyframeIndex = -1;

  /**
   * @param {WebGL2RenderingContext} gl
   * @param {Vector} origin A point near the listener. Coordinates are relative to it, to keep their precision as floats.
   * @param {Vector[]} corners
   */
  constructor(gl, origin, corners) {
    this.gl = gl;
    this.origin = origin;
    this.radius = corners.reduce(
      (max, corner) => Math.max(max, Math.hypot(...this.subtractOrigin(corner))),
      1,
    );
    this.program = gl.createProgram();
    for (const [type, source] of /** @type {const} */ ([
      [gl.VERTEX_SHADER, VERTEX_SHADER],
      [gl.FRAGMENT_SHADER, FRAGMENT_SHADER],
    ])) {
      const shader = /** @type {WebGLShader} */ (gl.createShader(type));
      gl.shaderSource(shader, source);
      gl.compileShader(shader);
      gl.attachShader(this.program, shader);
    }
    gl.linkProgram(this.program);
    gl.useProgram(this.program);
    gl.enable(gl.DEPTH_TEST);
    for (const attribute of [0, 1, 2, 3, 4]) {
      gl.enableVertexAttribArray(attribute);
      gl.vertexAttribDivisor(attribute, Math.min(attribute, 1));
    }
    this.buffers = meshes.map(({ vertices, indices }) => ({
      vertices: this.createBuffer(gl.ARRAY_BUFFER, vertices),
      indices: this.createBuffer(gl.ELEMENT_ARRAY_BUFFER, indices),
    }));
    const isStatic = (/** @type {Instance} */ instance) => instance.start === 0 && instance.end === null;
    this.staticBatches = this.createBatches(timeline.level.instances.filter(isStatic));
    this.dynamicInstances = timeline.level.instances.filter((instance) => !isStatic(instance));
  }

  /** @param {Vector} point */
  subtractOrigin(point) {
    return point.map((value, i) => value - this.origin[i]);
  }

  /**
   * @param {GLenum} target
   * @param {Float32Array | Uint32Array} values
   */
  createBuffer(target, values) {
    const buffer = this.gl.createBuffer();
    this.gl.bindBuffer(target, buffer);
    this.gl.bufferData(target, values, this.gl.STATIC_DRAW);
    return buffer;
  }

  /**
   * Uploads the transforms of `instances`, grouped by mesh index.
   * @param {Instance[]} instances
   */
  createBatches(instances) {
    return new Map(
      [...Map.groupBy(instances, (instance) => instance.meshIndex)].map(([meshIndex, members]) => {
        const transforms = members
          .map(getTransformColumns)
          .flatMap(([x, y, z, translation]) => [...x, ...y, ...z, ...this.subtractOrigin(translation)]);
        return [
          meshIndex,
          {
            count: members.length,
            buffer: this.createBuffer(this.gl.ARRAY_BUFFER, new Float32Array(transforms)),
          },
        ];
      }),
    );
  }

  /**
   * @param {Camera} camera
   * @param {number} keyframeIndex
   * @param {Cut} cut
   */
  draw(camera, keyframeIndex, cut) {
    const { gl } = this;
    if (keyframeIndex !== this.keyframeIndex) {
      this.keyframeIndex = keyframeIndex;
      this.dynamicBatches.forEach(({ buffer }) => gl.deleteBuffer(buffer));
      this.dynamicBatches = this.createBatches(
        this.dynamicInstances.filter(
          ({ start, end }) => start <= keyframeIndex && keyframeIndex < (end ?? Infinity),
        ),
      );
    }
    const { clientWidth, clientHeight } = camera.view;
    const [width, height] = [clientWidth, clientHeight].map((length) =>
      Math.round(length * devicePixelRatio),
    );
    if (gl.canvas.width !== width || gl.canvas.height !== height) Object.assign(gl.canvas, { width, height });
    gl.viewport(0, 0, width, height);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);

    const getUniform = (/** @type {string} */ name) => gl.getUniformLocation(this.program, name);
    const centre = this.subtractOrigin(camera.centre);
    const zoom = 2 * camera.pixelsPerMetre;
    gl.uniformMatrix3fv(getUniform("axes"), false, camera.getAxes().flat());
    gl.uniform3fv(getUniform("centre"), centre);
    gl.uniform3f(
      getUniform("scale"),
      zoom / clientWidth,
      zoom / clientHeight,
      -1 / (this.radius + Math.hypot(...centre)),
    );
    gl.uniform3fv(
      getUniform("cutStart"),
      cut.start.map((value, i) => value - camera.centre[i]),
    );
    gl.uniform3fv(getUniform("cutSlope"), cut.slope);
    gl.uniform1f(getUniform("outlineWidth"), Math.min(0.6, 3 / camera.pixelsPerMetre));
    for (const [batches, tint] of /** @type {const} */ ([
      [this.staticBatches, STATIC_TINT],
      [this.dynamicBatches, DYNAMIC_TINT],
    ])) {
      gl.uniform3fv(getUniform("tint"), tint);
      batches.forEach(({ count, buffer }, meshIndex) => {
        gl.bindBuffer(gl.ARRAY_BUFFER, this.buffers[meshIndex].vertices);
        gl.vertexAttribPointer(0, 3, gl.FLOAT, false, 0, 0);
        gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
        for (const column of [0, 1, 2, 3])
          gl.vertexAttribPointer(1 + column, 3, gl.FLOAT, false, 48, 12 * column);
        gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, this.buffers[meshIndex].indices);
        gl.drawElementsInstanced(gl.TRIANGLES, meshes[meshIndex].indices.length, gl.UNSIGNED_INT, 0, count);
      });
    }
  }
}

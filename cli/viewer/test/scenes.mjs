// Scene files for the tests. Metres, Z up.

export const createBox = (name, min, max, material = "brick") =>
  `{ name = ${JSON.stringify(name)}, min = [${min}], max = [${max}], material = "${material}" }`;

/** A closed room of 12 × 12 × 3 m. */
const ROOM = [
  createBox("floor", [-1, -1, -1], [13, 13, 0]),
  createBox("ceiling", [-1, -1, 3], [13, 13, 4]),
  createBox("south", [-1, -1, 0], [13, 0, 3]),
  createBox("north", [-1, 12, 0], [13, 13, 3]),
  createBox("west", [-1, 0, 0], [0, 12, 3]),
  createBox("east", [12, 0, 0], [13, 12, 3]),
];

/** A wall across the room at `x`, with an opening of full height over each range of y in `openings`. */
export function createPartition(name, x, thickness, openings = []) {
  const edges = [0, ...openings.flat(), 12];
  return Array.from({ length: edges.length / 2 }, (_, index) =>
    createBox(name, [x - thickness / 2, edges[2 * index], 0], [x + thickness / 2, edges[2 * index + 1], 3]),
  );
}

/** The room with `boxes` in it, for 1 s. The listener is at x = 8 and the default emitter at x = 4, both at y = 1. */
export function createRoomScene(
  boxes,
  tables = "",
  emitters = [`{ name = "radio", position = [4, 1, 1.5] }`],
) {
  return `version = 1
up = "z"
box = [${[...boxes, ...ROOM]}]
walk = [{ time = 0, position = [8, 1, 1.5] }, { time = 1, position = [8, 1, 1.5] }]
emitter = [${emitters}]
${tables}`;
}

/** 20 cm of brick is 360 kg/m², and the mass law gives 20·log₁₀(360 × 1000) − 47 = 64 dB. */
export const WALL_WITH_DOORWAY = createPartition("wall", 6, 0.2, [[3.5, 4.5]]);
/** The path through the doorway is 2·√(1.9² + 2.5²) + 0.2 = 6.5 m long. */
export const createDoor = (material, name = "gate") =>
  createBox(name, [5.98, 3.5, 0], [6.02, 4.5, 3], material);

// Lays a graph out away from the page, which a large one would freeze.
importScripts(...["dagre", "d3-dispatch", "d3-quadtree", "d3-timer", "d3-force"].map((name) => `../lib/${name}.min.js`));

/** @typedef {{boxes: {width: number, height: number}[], links: [number, number][], directed: boolean, routed?: boolean}} Shape */

/** Puts parents above their children, and leaves gaps for the links that skip a layer. @param {Shape} shape */
function layered({ boxes, links, routed }) {
  const graph = new dagre.graphlib.Graph();
  graph.setGraph({ nodesep: 24, ranksep: routed ? 54 : 44, edgesep: routed ? 10 : 20, ranker: boxes.length > 100 ? "tight-tree" : "network-simplex" });
  boxes.forEach((box, i) => graph.setNode(String(i), { ...box }));
  for (const [from, to] of links) graph.setEdge(String(from), String(to), {});
  dagre.layout(graph);
  return { places: boxes.map((_, i) => graph.node(String(i))), ways: links.map(([from, to]) => graph.edge(String(from), String(to)).points) };
}

/** Pulls linked boxes together, and pushes all apart. @param {Shape} shape */
function sprung({ boxes, links, routed }) {
  // Wide boxes are laid out as if taller, which packs them closer.
  const squash = routed ? 0.6 : 1;
  const nodes = boxes.map((box) => ({ radius: Math.hypot(box.width, box.height / squash) / 2, x: NaN, y: NaN }));
  const usual = nodes.reduce((sum, node) => sum + node.radius, 0) / nodes.length;
  d3.forceSimulation(nodes)
    .force("link", d3.forceLink(links.map(([source, target]) => ({ source, target }))).distance((routed ? 2.3 : 3) * usual))
    .force("charge", d3.forceManyBody().strength((routed ? -5 : -12) * usual))
    .force("collide", d3.forceCollide((_, i) => nodes[i].radius + 6).iterations(2))
    .force("x", d3.forceX().strength(0.03))
    .force("y", d3.forceY().strength(routed ? 0.03 : 0.06))
    .stop()
    .tick(300);
  return { places: nodes.map(({ x, y }) => ({ x, y: y * squash })), ways: null };
}

/** Whether layers would be too few and too long to take in, as a pedigree's are. @param {Shape} shape */
function isRibbon({ boxes, links }) {
  const depths = boxes.map(() => 1);
  // Each pass finds at least one more layer, and passes end when there are enough.
  for (let pass = 0; pass < boxes.length / 25; pass++) {
    for (const [from, to] of links) depths[to] = Math.max(depths[to], depths[from] + 1);
  }
  return boxes.length > 25 * Math.max(...depths);
}

onmessage = (/** @type {MessageEvent<Shape>} */ { data }) => {
  // Past this many links, layering takes longer than anyone would wait.
  const { places, ways } = data.directed && data.links.length <= 800 && !(data.routed && isRibbon(data)) ? layered(data) : sprung(data);
  postMessage({ centres: places.map(({ x, y }) => ({ x, y })), ways });
};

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
function sprung({ boxes, links }) {
  const nodes = boxes.map((box) => ({ radius: Math.hypot(box.width, box.height) / 2, x: NaN, y: NaN }));
  const usual = nodes.reduce((sum, node) => sum + node.radius, 0) / nodes.length;
  d3.forceSimulation(nodes)
    .force("link", d3.forceLink(links.map(([source, target]) => ({ source, target }))).distance(3 * usual))
    .force("charge", d3.forceManyBody().strength(-12 * usual))
    .force("collide", d3.forceCollide((_, i) => nodes[i].radius + 6).iterations(2))
    .force("x", d3.forceX().strength(0.03))
    .force("y", d3.forceY().strength(0.06))
    .stop()
    .tick(300);
  return { places: nodes, ways: null };
}

onmessage = (/** @type {MessageEvent<Shape>} */ { data }) => {
  // Past this many links, layering takes longer than anyone would wait.
  const { places, ways } = data.directed && data.links.length <= 800 ? layered(data) : sprung(data);
  postMessage({ centres: places.map(({ x, y }) => ({ x, y })), ways });
};

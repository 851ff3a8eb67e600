// Builds elements and brings the page up to date. Data only ever becomes text nodes and attribute values.

const HANDLERS = ['onclick', 'oninput', 'onsubmit', 'onpointermove', 'onpointerleave'];

function fill(element, classes, parts) {
  if (classes.length) element.setAttribute('class', classes.join(' '));
  const attributes = parts[0]?.constructor === Object ? parts.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name === 'key' || HANDLERS.includes(name)) element[name] = value;
    else if (value !== false && value != null) element.setAttribute(name, value === true ? '' : value);
  }
  for (const child of parts.flat(Infinity)) {
    if (child !== false && child != null && child !== '') element.append(child);
  }
  return element;
}

/** h('a.quiet', {href}, ...children). The attribute `key` gives an element an identity between redraws. */
export function h(selector, ...parts) {
  const [tag, ...classes] = selector.split('.');
  return fill(document.createElement(tag), classes, parts);
}

export function svg(selector, ...parts) {
  const [tag, ...classes] = selector.split('.');
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), classes, parts);
}

// The first class tells siblings apart, so that one that comes or goes does not shift the others.
const identity = (node) => `${node.nodeName} ${node.classList?.[0]} ${node.key}`;

function patchChildren(shown, wanted) {
  const spare = Map.groupBy(shown.childNodes, identity);
  const pairs = [...wanted.childNodes].map((node) => [spare.get(identity(node))?.shift(), node]);
  for (const nodes of spare.values()) nodes.forEach((node) => node.remove());
  let place = shown.firstChild;
  for (const [old, node] of pairs) {
    if (old === place) place = place.nextSibling;
    else shown.insertBefore(old ?? node, place);
    if (old) patchNode(old, node);
  }
}

function patchNode(shown, wanted) {
  if (shown instanceof Text) {
    if (shown.data !== wanted.data) shown.data = wanted.data;
    return;
  }
  for (const name of shown.getAttributeNames()) {
    if (!wanted.hasAttribute(name)) shown.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);
  }
  for (const name of HANDLERS) shown[name] = wanted[name];
  patchChildren(shown, wanted);
}

/** Changes only what differs, which leaves focus, selection, scrolling and typed text alone. */
export function patch(root, ...children) {
  const focused = document.activeElement;
  patchChildren(root, h('div', children));
  // Moving an element, as when jobs change their order, takes its focus away.
  if (focused !== document.activeElement && focused?.isConnected) focused.focus({ preventScroll: true });
}

// What the other scripts share. parts.py joins each widget's scripts into one module, so there is no build step.

function add(parent, tag, className, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), { className }, properties));
}

const uniqueName = () => Math.random().toString(36).slice(2);

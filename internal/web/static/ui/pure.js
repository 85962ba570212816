import { Component } from "preact";

/** It is drawn again only when its own props change. @template {object} Props @extends {Component<Props>} @abstract */
export class Pure extends Component {
  /** @param {Props} next */
  shouldComponentUpdate(next) {
    return Object.entries(next).some(([key, value]) => value !== this.props[/** @type {keyof Props} */ (key)]);
  }

  /** @returns {import("preact").ComponentChildren} */
  render() {
    return this.props.children;
  }
}

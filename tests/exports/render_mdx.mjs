// Compiles and runs each Markdown text on standard input as a portal does, and prints its HTML.
import { json } from "node:stream/consumers";
import { evaluate } from "@mdx-js/mdx";
import remarkDirective from "remark-directive";
import remarkFrontmatter from "remark-frontmatter";
import remarkGfm from "remark-gfm";

const escape = (text) => String(text).replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
const html = (node) => (Array.isArray(node) ? node.map(html).join("") : (node?.html ?? escape(node ?? "")));
const Fragment = ({ children }) => ({ html: html(children) });

function jsx(tag, props) {
  if (typeof tag === "function") return tag(props);
  const { children, ...attributes } = props;
  const written = Object.entries(attributes).map(([name, value]) => ` ${name}="${escape(value)}"`);
  return { html: `<${tag}${written.join("")}>${html(children)}</${tag}>` };
}

const options = { Fragment, jsx, jsxs: jsx, remarkPlugins: [remarkFrontmatter, remarkGfm, remarkDirective] };
const pages = {};
for (const [name, text] of Object.entries(await json(process.stdin))) {
  try {
    pages[name] = (await evaluate(text, options)).default({}).html;
  } catch (error) {
    throw new Error(`${name}: ${error.message}`);
  }
}
console.log(JSON.stringify(pages));

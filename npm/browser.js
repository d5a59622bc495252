import start from "./engine.js";

await start();

export { analyze } from "./analyze.js";

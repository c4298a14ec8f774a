// Lets a program on Windows read /dev/stdin, as it can on Linux.
const fs = require("node:fs");

const { readFileSync } = fs;

/**
 * @param {import("node:fs").PathOrFileDescriptor} file
 * @param {any} [options]
 * @returns {any}
 */
function readAsOnLinux(file, options) {
  return readFileSync(file === "/dev/stdin" ? 0 : file, options);
}

fs.readFileSync = readAsOnLinux;

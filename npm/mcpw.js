#!/usr/bin/env node
// Runs the native mcpw program, which npm installs as one of this package's optional dependencies.
"use strict";

const { spawn } = require("node:child_process");
const { constants } = require("node:os");
const { name, version, optionalDependencies } = require("./package.json");

const isWindows = process.platform === "win32";
// Windows on ARM runs x64 programs.
const arch = isWindows && process.arch === "arm64" ? "x64" : process.arch;
const target = `${process.platform}-${arch}`;
const nativePackage = `${name}-${target}`;

// The statuses are those of a shell: 127 if there is no program, and 126 if it cannot be run.
function fail(status, message, hint) {
  console.error(`mcpw: ${message}\n  hint: ${hint}`);
  process.exit(status);
}

function findProgram() {
  if (!(nativePackage in optionalDependencies)) {
    fail(127, `there is no ready-made program for ${target}`, "build mcpw from its source");
  }
  try {
    return require.resolve(`${nativePackage}/${isWindows ? "mcpw.exe" : "mcpw"}`);
  } catch {
    fail(
      127,
      `the package ${nativePackage}, which holds the program for this system, is not installed`,
      `run "npm install --include=optional ${name}@${version}". npm leaves that package out with ` +
        "--omit=optional, and it is missing from a node_modules that was made on another system.",
    );
  }
}

const program = findProgram();

// The handlers come first, so that no signal can end this process and leave the program running.
// A Windows console tells the program itself, and kill() there would end it before it cleans up.
const signals = ["SIGINT", "SIGTERM", "SIGHUP", isWindows ? "SIGBREAK" : "SIGQUIT"];
for (const signal of signals) {
  process.on(signal, () => isWindows || child.kill(signal));
}

const child = spawn(program, process.argv.slice(2), { stdio: "inherit" });

child.on("error", (error) => {
  fail(126, `cannot run ${program}: ${error.code}`, "check that its folder may hold programs");
});

child.on("exit", (status, signal) => {
  if (signal) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
  // Node survives the signals that it ignores, such as SIGPIPE.
  process.exit(status ?? 128 + constants.signals[signal]);
});

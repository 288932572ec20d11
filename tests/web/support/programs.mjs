import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const projectRoot = fileURLToPath(new URL("../../..", import.meta.url));
export const binFolder = resolve(projectRoot, process.env.AMBIT_BIN ?? "build/release/bin");
const startLimitMs = 60_000;

/**
 * The whole path of a program that `./dev` has installed.
 * @param {string} name
 */
export function findInstalled(name) {
  const found = [...(process.env.PATH ?? "").split(delimiter), "/usr/sbin"]
    .map((folder) => join(folder, name)).find((path) => existsSync(path));
  if (!found) {
    throw new Error(`no ${name} on PATH: install it`);
  }
  return found;
}

/**
 * Runs a check until it stops throwing, and gives its result or, in the end, its error.
 * @template Result
 * @param {() => Result | Promise<Result>} check
 */
export async function eventually(check, limitMs = 60_000) {
  const deadline = Date.now() + limitMs;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) {
        throw error;
      }
      await new Promise((wake) => setTimeout(wake, 50));
    }
  }
}

/** One of Ambit's programs, running. */
export class Program {
  stdout = "";
  stderr = "";
  #child;

  /**
   * @param {string} name In the build's folder, unless it is a whole path.
   * @param {string[]} args
   * @param {Record<string, string>} env Added to this process's own.
   */
  constructor(name, args, env = {}) {
    const path = resolve(binFolder, name);
    this.name = name;
    this.#child = spawn(path, args, {
      cwd: projectRoot,
      env: { ...process.env, ...env },
      stdio: ["ignore", "pipe", "pipe"],
    });
    this.#child.stdout.setEncoding("utf8").on("data", (text) => this.stdout += text);
    this.#child.stderr.setEncoding("utf8").on("data", (text) => this.stderr += text);
    this.#child.on("error", (error) => {
      this.stderr += `${error.message}: run ./dev build, or set AMBIT_BIN`;
    });
    /** @type {Promise<number | null>} The exit status, or null after a signal. */
    this.exited = new Promise((done) => this.#child.on("close", done));
  }

  /**
   * Waits for the address that the program prints after a word.
   * @param {"players" | "inspector" | "play"} word
   * @returns {Promise<string>}
   */
  async address(word) {
    let running = true;
    this.exited.then(() => running = false);
    const pattern = new RegExp(`${word} (https?://[\\d.]+:\\d+)\\D`);
    const deadline = Date.now() + startLimitMs;
    while (!pattern.test(this.stdout + this.stderr)) {
      if (!running || Date.now() > deadline) {
        await this.stop();
        throw new Error(`${this.name} printed no ${word} address:\n${this.stderr}`);
      }
      await new Promise((wake) => setTimeout(wake, 20));
    }
    return pattern.exec(this.stdout + this.stderr)[1];
  }

  /** @param {NodeJS.Signals} signal */
  signal(signal) {
    this.#child.kill(signal);
  }

  /** @param {NodeJS.Signals} signal */
  stop(signal = "SIGTERM") {
    this.signal(signal);
    return this.exited;
  }
}

/**
 * Runs a program to its end, and gives what it printed. Unless its status is 0, this throws that.
 * @param {string} name
 * @param {string[]} args
 * @param {Record<string, string>} env
 */
export async function run(name, args, env = {}) {
  const program = new Program(name, args, env);
  const timer = setTimeout(() => program.stop("SIGKILL"), startLimitMs);
  const status = await program.exited;
  clearTimeout(timer);
  if (status !== 0) {
    throw new Error(`${name} ended with ${status}:\n${program.stdout}${program.stderr}`);
  }
  return program.stdout;
}

/**
 * Gives a command to a server.
 * @param {string} admin The address of its admin port.
 * @param {...string} words
 */
export function ctl(admin, ...words) {
  return run("ambit-server", ["ctl", "--admin", admin, ...words]);
}

/** @param {Record<string, string | number | boolean>} settings */
function setFlags(settings) {
  return Object.entries(settings).flatMap(([key, value]) => ["--set", `${key}=${value}`]);
}

/** A folder for logs, and the programs started with it. `close` ends and deletes them all. */
export class Stage {
  /** @type {Program[]} */
  #programs = [];

  /** @param {string} folder */
  constructor(folder) {
    this.folder = folder;
    this.logs = join(folder, "logs");
  }

  static async create() {
    return new Stage(await mkdtemp(join(tmpdir(), "ambit-web-")));
  }

  /**
   * @param {string} name
   * @param {...(string | number)} args
   */
  start(name, ...args) {
    const program = new Program(name, args.map(String));
    this.#programs.push(program);
    return program;
  }

  /**
   * Starts a server on free ports, with settings that suit a busy machine.
   * @param {...string} moreFlags
   */
  async server(settings = {}, name = "ambit-server", ...moreFlags) {
    const ports = { "net.udp_port": 0, "net.http_port": 0, "admin.port": 0 };
    const patience = { "server.threads": 1, "net.timeout_s": 60 };
    const flags = setFlags({ ...ports, ...patience, "log.dir": this.logs, ...settings });
    const program = this.start(name, ...flags, ...moreFlags);
    const players = await program.address("players");
    const inspector = await program.address("inspector");
    /** @type {string} */
    const udp = /udp (\S+)/.exec(program.stderr)[1];
    return { program, players, inspector, udp };
  }

  /** Makes a private key, and gives the file that holds it. */
  async keyFile() {
    const keygen = this.start("ambit-server", "keygen");
    if (await keygen.exited !== 0) {
      throw new Error(`keygen failed:\n${keygen.stderr}`);
    }
    const path = join(this.folder, "server.key");
    await writeFile(path, keygen.stdout, { mode: 0o600 });
    return path;
  }

  /** Serves the latest run on a free port. */
  async view(settings = {}) {
    const flags = setFlags({ "admin.port": 0, ...settings });
    const program = this.start("ambit-inspect", "view", this.logs, ...flags);
    return { program, inspector: await program.address("inspector") };
  }

  /**
   * Serves the built play page on a free port, as `npm run play` does.
   * @param {string} players
   */
  playPage(players) {
    const script = ["--import", "tsx", "client_sim/web/tools/serve.ts"];
    return this.start(process.execPath, ...script, "--server", players).address("play");
  }

  async close() {
    await Promise.all(this.#programs.map((program) => program.stop("SIGKILL")));
    await rm(this.folder, { recursive: true, force: true });
  }
}

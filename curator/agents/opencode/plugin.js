// $mark, which upgrades it unless it was edited ($checksum).
// It passes OpenCode's events to `curator hook`. Without curator it does nothing.
import { spawn } from "node:child_process"
import { randomBytes } from "node:crypto"

const HOOKS = $hooks
const SHELL_TOOLS = $shell_tools
const READ_TOOLS = $read_tools
const EDIT_TOOLS = $edit_tools

export const Curator = async ({ directory }) => {
  const parents = new Map() // of subagents' sessions
  const starts = new Map() // what each session is told in its system prompt

  const ask = (kind, id, fields) =>
    new Promise((resolve) => {
      let session = id
      while (parents.has(session)) session = parents.get(session)
      const event = { session_id: session, agent_id: session === id ? "" : id, cwd: directory, ...fields }
      const { command, timeout } = HOOKS[kind]
      const child = spawn(command[0], command.slice(1), { cwd: directory, stdio: ["pipe", "pipe", "ignore"] })
      const timer = setTimeout(() => child.kill(), timeout)
      let reply = ""
      const finish = () => {
        clearTimeout(timer)
        resolve(reply)
      }
      child.on("error", finish).on("close", finish)
      child.stdout.setEncoding("utf8").on("data", (text) => (reply += text))
      child.stdin.on("error", () => {}).end(JSON.stringify(event))
    })
      .then((reply) => JSON.parse(reply) ?? {})
      .catch(() => ({}))

  const start = (id) => {
    if (!starts.has(id)) starts.set(id, ask("session-start", id))
    return starts.get(id)
  }

  return {
    event: async ({ event }) => {
      const { info, sessionID } = event.properties ?? {}
      if (event.type === "session.created" && info?.parentID) parents.set(info.id, info.parentID)
      if (event.type === "session.compacted") await ask("compact", sessionID)
    },

    "experimental.chat.system.transform": async (input, output) => {
      if (!input.sessionID) return
      const { context } = await start(input.sessionID)
      if (context) output.system.push(context)
    },

    "chat.message": async ({ sessionID }, output) => {
      await start(sessionID) // brings the index up to date
      const typed = output.parts.filter((part) => part.type === "text" && !part.synthetic)
      const { context } = await ask("prompt", sessionID, { prompt: typed.map((part) => part.text).join("\n") })
      if (!context) return
      // Parts are sorted by id, so this one follows the person's.
      const id = (output.parts.at(-1)?.id ?? "prt_") + randomBytes(4).toString("hex")
      const messageID = output.message?.id
      output.parts.push({ id, sessionID, messageID, type: "text", text: context, synthetic: true })
    },

    "tool.execute.before": async ({ tool, sessionID }, output) => {
      if (![...SHELL_TOOLS, ...EDIT_TOOLS].includes(tool)) return
      const { deny } = await ask("before-tool", sessionID, { tool_name: tool, tool_input: output.args })
      if (deny) throw new Error(deny)
    },

    "tool.execute.after": async ({ tool, sessionID, args }, output) => {
      if (![...SHELL_TOOLS, ...READ_TOOLS, ...EDIT_TOOLS].includes(tool)) return
      const result = SHELL_TOOLS.includes(tool) ? { output: output.output, exit: output.metadata?.exit } : {}
      const { context } = await ask("after-tool", sessionID, { tool_name: tool, tool_input: args, ...result })
      if (context) output.output += "\n\n" + context
    },
  }
}

// $mark, which upgrades it unless it was edited ($checksum).
// It passes OpenCode's events to `curator hook`. Without curator it does nothing.
import { spawn } from "node:child_process"
import { randomBytes } from "node:crypto"

const HOOKS = $hooks
const SHELL_TOOLS = $shell_tools
const READ_TOOLS = $read_tools
const EDIT_TOOLS = $edit_tools
// These may record a lesson, so curator must know whose call comes next.
const RECORDING_TOOLS = ["curator_add", "curator_mark_used", "execute"]

// `parentOf` gives the session that started a subagent's.
const connect = (directory, parentOf) => {
  const starts = new Map() // what each session is told in its system prompt

  const run = ({ command, timeout }, event) =>
    new Promise((resolve) => {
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

  const ask = async (kind, id, fields) => {
    try {
      let session = id
      for (let parent; (parent = await parentOf(session)); ) session = parent
      const event = { session_id: session, agent_id: session === id ? "" : id, cwd: directory, ...fields }
      return JSON.parse(await run(HOOKS[kind], event)) ?? {}
    } catch {
      return {}
    }
  }

  const start = async (id) => {
    if (!starts.has(id)) starts.set(id, ask("session-start", id))
    return (await starts.get(id)).context
  }

  return {
    start,
    compact: (id) => ask("compact", id),
    prompt: async (id, prompt) => {
      await start(id)
      return (await ask("prompt", id, { prompt })).context
    },
    before: async (id, tool, input) => {
      if (![...SHELL_TOOLS, ...EDIT_TOOLS, ...RECORDING_TOOLS].includes(tool)) return
      const { deny } = await ask("before-tool", id, { tool_name: tool, tool_input: input })
      if (deny) throw new Error(deny)
    },
    after: async (id, tool, input, output, exit) => {
      if (![...SHELL_TOOLS, ...READ_TOOLS, ...EDIT_TOOLS].includes(tool)) return
      const result = SHELL_TOOLS.includes(tool) ? { output, exit } : {}
      return (await ask("after-tool", id, { tool_name: tool, tool_input: input, ...result })).context
    },
  }
}

// OpenCode 1
const server = async ({ directory }) => {
  const parents = new Map()
  const curator = connect(directory, (id) => parents.get(id))
  return {
    event: async ({ event }) => {
      const { info, sessionID } = event.properties ?? {}
      if (event.type === "session.created" && info?.parentID) parents.set(info.id, info.parentID)
      if (event.type === "session.compacted") await curator.compact(sessionID)
    },
    "experimental.chat.system.transform": async ({ sessionID }, output) => {
      const text = sessionID && (await curator.start(sessionID))
      if (text) output.system.push(text)
    },
    "chat.message": async ({ sessionID }, output) => {
      const typed = output.parts.filter((part) => part.type === "text" && !part.synthetic)
      const text = await curator.prompt(sessionID, typed.map((part) => part.text).join("\n"))
      if (!text) return
      // Parts are sorted by id, so this one follows the person's.
      const id = (output.parts.at(-1)?.id ?? "prt_") + randomBytes(4).toString("hex")
      output.parts.push({ id, sessionID, messageID: output.message?.id, type: "text", text, synthetic: true })
    },
    "tool.execute.before": ({ tool, sessionID }, { args }) => curator.before(sessionID, tool, args),
    "tool.execute.after": async ({ tool, sessionID, args }, output) => {
      const text = await curator.after(sessionID, tool, args, output.output, output.metadata?.exit)
      if (text) output.output += "\n\n" + text
    },
  }
}

// OpenCode 2
const setup = async ({ location, session, tool }) => {
  const curator = connect(location.directory, async (sessionID) => (await session.get({ sessionID })).parentID)
  const part = (text) => ({ type: "text", text })
  // Lessons are kept beside the prompt, so that they never pass for the person's words.
  await session.hook("prompt", async (event) => {
    const text = await curator.prompt(event.sessionID, event.prompt.text)
    if (text) event.metadata = { ...event.metadata, curator: text }
  })
  await session.hook("context", async (event) => {
    const text = await curator.start(event.sessionID)
    if (text) event.system.push(part(text))
    event.messages = event.messages.map((message) => {
      const lessons = message.metadata?.curator
      return lessons ? { ...message, content: [...message.content, part(lessons)] } : message
    })
  })
  await session.hook("compaction", ({ sessionID }) => curator.compact(sessionID))
  await tool.hook("execute.before", (event) => curator.before(event.sessionID, event.tool, event.input))
  await tool.hook("execute.after", async (event) => {
    if (event.status !== "completed") return
    const { content = [], output } = event.result
    const text = await curator.after(event.sessionID, event.tool, event.input, output?.output, output?.exit)
    const parts = typeof content === "string" ? [part(content)] : content
    if (text) event.result = { ...event.result, content: [...parts, part(text)] }
  })
}

export default { id: "curator", server, setup }

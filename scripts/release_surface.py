"""Describe the public surface of the installed curator, and find what a later one breaks."""

import asyncio
import inspect
import json
import re
import subprocess
import sys
from typing import get_type_hints

import msgspec
from mcp import Client
from typer.main import get_command

import curator
from curator.cli.main import load_app
from curator.server.http import build_app
from curator.server.mcp import build_server
from curator.store.settings import Settings


def describe(workspace):
    """The surface as JSON values. `workspace` is a throwaway clone of a pinned one."""
    instance = curator.Curator(workspace)
    methods = {
        name: method
        for name, method in inspect.getmembers(curator.Curator, inspect.isfunction)
        if name == "__init__" or not name.startswith("_")
    }
    returned = {name: get_type_hints(method)["return"] for name, method in methods.items()}
    surface = {
        "names": sorted(curator.__all__),
        "methods": {name: _arguments(method) for name, method in methods.items()},
        "results": {name: _keys(_schema(kind)) for name, kind in returned.items()},
        "commands": dict(_commands(get_command(load_app()), "curator")),
        "session_start_hook": _session_start(workspace),
        "http": _http(build_app(instance, 0, "token").openapi()),
        "mcp": asyncio.run(_mcp(instance)),
        "settings": _inputs(_schema(Settings)),
    }
    return json.loads(json.dumps(surface, default=str))


def breaks(old, new, place="surface"):
    """What a user of `old` would miss in `new`. Optional additions break nothing."""
    if isinstance(old, dict) and isinstance(new, dict):
        for key, value in old.items():
            if key in new:
                yield from breaks(value, new[key], f"{place} > {key}")
            elif key not in ("required", "choices"):  # a restriction may be lifted
                yield f"{place} > {key} is gone"
        for key in sorted(new.keys() - old.keys()):
            if key in ("required", "choices"):
                yield f"{place} is newly restricted: {key}"
            elif isinstance(new[key], dict) and new[key].get("required") is True:
                yield f"{place} > {key} is new and required"
    elif isinstance(old, list) and isinstance(new, list) and not place.endswith("> default"):
        yield from (f"{place} > {item} is gone" for item in old if item not in new)
    elif old != new:
        yield f"{place} was {old!r} and is {new!r}"


def _input(required, default=None, choices=(), **traits):
    """An argument, flag or field. Only traits that it has are listed, so gaining one is safe."""
    described = {"required": True} if required else {"default": default}
    if choices:
        described["choices"] = sorted(choices)
    return described | {name: value for name, value in traits.items() if value}


def _arguments(method):
    found = {}
    parameters = list(inspect.signature(method).parameters.values())[1:]
    for position, p in enumerate(parameters, 1):
        if p.kind is p.VAR_POSITIONAL:
            found["*"] = {"position": position}  # callers never write its name
        else:
            found[p.name] = _input(
                p.default is p.empty,
                p.default,
                position=None if p.kind is p.KEYWORD_ONLY else position,
                by_name=p.kind is not p.POSITIONAL_ONLY,
            )
    return found


def _commands(command, path):
    found, position = {}, 0
    for p in command.params:
        names = [*p.opts, *p.secondary_opts]
        if p.param_type_name == "argument":
            position += 1
            names = [f"argument {position}"]
        for name in names:
            found[name] = _input(
                p.required,
                p.default,
                _choices(p, command),
                repeats=p.multiple or p.nargs < 0,
                takes="no value" if getattr(p, "is_flag", False) else "a value",
            )
    yield path, found
    for name, child in getattr(command, "commands", {}).items():
        yield from _commands(child, f"{path} {name}")


def _choices(parameter, command):
    """typer shows them only in the help, as `<a|b>`."""
    row = parameter.get_help_record(command.context_class(command))
    found = re.search(r"<(\S+\|\S+)>", row[0]) if row else None
    return found[1].split("|") if found else []


def _session_start(workspace):
    """`hook` parses its own flags, so they are found by trying them."""

    def hook(*flags):
        command = [sys.executable, "-m", "curator", "-C", workspace, "hook", "session-start"]
        return subprocess.check_output([*command, *flags], input="", encoding="utf-8")

    found = {}
    reply = hook("--json", "--command", "my-launcher")
    if reply.startswith("{"):
        found["--json"] = _keys_of_value(json.loads(reply))
    if "my-launcher" in reply:
        found["--command"] = "named in the reply"
    return found


def _http(api):
    routes = {}
    for path, operations in api["paths"].items():
        for verb, operation in operations.items():
            parameters = {
                f"{p['in']} {p['name']}": _field(p["schema"], p["required"], api)
                for p in operation.get("parameters", [])
            }
            body = operation.get("requestBody", {})
            content = body.get("content", {})
            routes[f"{verb.upper()} {path}"] = {
                "parameters": parameters,
                "body": _input(body.get("required", False))
                | {kind: _inputs(form["schema"], api) for kind, form in content.items()},
                "responses": {
                    status: _keys(response["content"]["application/json"]["schema"], api)
                    for status, response in operation["responses"].items()
                    if status.startswith("2")
                },
            }
    return {"routes": routes, "schemas": sorted(api["components"]["schemas"])}


async def _mcp(instance):
    lesson = next(p for p in instance.patterns() if p.status == "confirmed")
    # The tools declare no result schema, so their keys are read from real answers.
    calls = {
        "search": {"query": lesson.statement},
        "show": {"id": lesson.id},
        "list_pending": {},
        "health": {},
        "mark_used": {"id": lesson.id},
        "add": {"text": lesson.statement},
    }
    async with Client(build_server(instance)) as client:
        tools = {t.name: _inputs(t.input_schema) for t in (await client.list_tools()).tools}
        resources = {str(r.uri): r.mime_type for r in (await client.list_resources()).resources}
        results = {}
        for name, arguments in calls.items():
            answer = await client.call_tool(name, arguments)
            results[name] = _keys_of_value(answer.structured_content)
    return {"tools": tools, "resources": resources, "results": results}


def _schema(kind):
    return msgspec.json.schema(kind, schema_hook=lambda _: {"description": "any value"})


def _forms(schema, document):
    """The alternatives that a JSON schema allows, with references followed."""
    if "$ref" in schema:
        target = document
        for step in schema["$ref"].split("/")[1:]:
            target = target[step]
        yield from _forms(target, document)
    elif "anyOf" in schema:
        for alternative in schema["anyOf"]:
            yield from _forms(alternative, document)
    else:
        yield schema


def _field(schema, required, document):
    forms = list(_forms(schema, document))
    choices = [choice for form in forms for choice in form.get("enum", [])]
    types = sorted({form["type"] for form in forms if "type" in form})
    return _input(required, schema.get("default"), choices, types=types)


def _inputs(schema, document=None):
    document = document or schema
    return {
        name: _field(field, name in form.get("required", []), document)
        for form in _forms(schema, document)
        for name, field in form.get("properties", {}).items()
    }


def _keys(schema, document=None, prefix=""):
    """Every key that a JSON schema describes, as paths such as `.promoted[].id`."""
    document = document or schema
    keys = set()
    for form in _forms(schema, document):
        for name, field in form.get("properties", {}).items():
            keys |= {f"{prefix}.{name}", *_keys(field, document, f"{prefix}.{name}")}
        for member, step in (("items", "[]"), ("additionalProperties", ".*")):
            if isinstance(form.get(member), dict):
                keys.update(_keys(form[member], document, prefix + step))
    return sorted(keys)


def _keys_of_value(value, prefix=""):
    keys = set()
    if isinstance(value, dict):
        for name, member in value.items():
            keys |= {f"{prefix}.{name}", *_keys_of_value(member, f"{prefix}.{name}")}
    elif isinstance(value, list):
        for member in value:
            keys.update(_keys_of_value(member, f"{prefix}[]"))
    return sorted(keys)

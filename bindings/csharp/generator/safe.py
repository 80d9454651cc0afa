"""The regular part of the safe layer: each function as a member of its handle or its def.

A function that the files written by hand call is left to them. So is any whose pointers this cannot vouch for, and
generation fails until it has been wrapped there.
"""

from collections.abc import Iterator

from header import Api, Function, Value, pascal
from raw import parameter_name, summary, type_name


def member_name(function: Function, receiver: str) -> str:
    """On a world, sono_world_commit is Commit and sono_emitter_set_positions is SetEmitterPositions."""
    _, noun, verb, *rest = function.result.name.split("_")
    return pascal("_".join([verb, *([] if f"Sono{pascal(noun)}" == receiver else [noun]), *rest]))


def maker_lines(function: Function) -> Iterator[str]:
    made, arguments = function.result, ", ".join(map(parameter_name, function.parameters))
    parameters = ", ".join(f"{type_name(p)} {parameter_name(p)}" for p in function.parameters)
    yield f"public static {made.type} {f'For({parameters})' if parameters else 'Default'} =>"
    yield f"    Native.{made.name}({arguments});"


def unwrapped(function: Function, value: Value) -> SystemExit:
    return SystemExit(
        f"{function.result.name}: no rule covers '{value.name}'. Wrap the function in bindings/csharp/Sonotrace."
    )


def method_lines(api: Api, function: Function) -> Iterator[str]:
    receiver, *given = function.parameters
    counted = any(p.name == "count" and not p.pointers for p in given)
    parameters: list[str] = []
    arguments = ["this"]
    pins: list[str] = []
    spans: list[str] = []
    result = "void"
    for value in given:
        name, kind = parameter_name(value), type_name(value)
        if value.name == "count" and counted:
            lengths = [f"Check.SameLength({spans[0]}.Length, {span}.Length, nameof({span}));" for span in spans[1:]]
            pins = lengths + pins
            arguments.append(f"(uint){spans[0]}.Length")
        elif not kind.endswith("*"):
            parameters.append(f"{kind} {name}")
            arguments.append(name)
        elif value.type == "char" and value.const:
            parameters.append(f"string {name}")
            pins.append(f"fixed (byte* {name}At = Utf8.Encode({name}))")
            arguments.append(f"{name}At")
        elif value.name == "out" and not counted:
            if value.type == "float":  # It may be an array.
                raise unwrapped(function, value)
            result = kind[:-1]
            arguments.append("&result")
        elif not (value.const or value.name == "out") or (not counted and value.type not in api.structs):
            raise unwrapped(function, value)
        elif counted:
            spans.append(name if value.const else "results")
            parameters.append(f"{'ReadOnly' * value.const}Span<{kind[:-1]}> {spans[-1]}")
            pins.append(f"fixed ({kind} {spans[-1]}At = {spans[-1]}{'.Pinnable()' * value.const})")
            arguments.append(f"{spans[-1]}At")
        else:
            parameters.append(f"in {kind[:-1]} {name}")
            pins.append(f"fixed ({kind} {name}At = &{name})")
            arguments.append(f"{name}At")
    call = f"Check.Ok(Native.{function.result.name}({', '.join(arguments)}));"
    yield from [f"public readonly {result} {member_name(function, receiver.type)}({', '.join(parameters)})", "{"]
    if result != "void":
        yield f"{result} result;"
    yield from [*pins, "    " * bool(pins) + call]
    if result != "void":
        yield "return result;"
    yield "}"


def handle_lines(name: str) -> Iterator[str]:
    yield "/// <summary>Whether this is the null handle, which <c>default</c> is.</summary>"
    yield "public readonly bool IsNull => Id == 0;"
    yield f"public readonly bool Equals({name} other) => Id == other.Id;"
    yield f"public override readonly bool Equals(object other) => other is {name} handle && Equals(handle);"
    yield "public override readonly int GetHashCode() => Id.GetHashCode();"
    yield f"public static bool operator ==({name} a, {name} b) => a.Id == b.Id;"
    yield from [f"public static bool operator !=({name} a, {name} b) => a.Id != b.Id;", ""]


def member_lines(api: Api, by_hand: set[str]) -> Iterator[str]:
    members = {name: list(handle_lines(name)) if struct.is_handle else [] for name, struct in api.structs.items()}
    for function in api.functions:
        result = function.result
        if result.name in by_hand:
            continue
        if result.type in api.structs and not any(p.pointers for p in function.parameters):
            members[result.type] += [*summary(result.doc), *maker_lines(function), ""]
        elif result.type != "SonoResult" or function.parameters[0].pointers:
            raise unwrapped(function, result)
        elif result.name.endswith("_destroy"):
            members[function.parameters[0].type] += [
                *summary(["Destroys it, unless it has gone already.", *result.doc]),
                f"public readonly void Dispose() => Check.Gone(Native.{result.name}(this));",
                "",
            ]
        else:
            members[function.parameters[0].type] += [*summary(result.doc), *method_lines(api, function), ""]
    for name, lines in members.items():
        bases = f" : IDisposable, IEquatable<{name}>" * api.structs[name].is_handle
        if lines:
            yield from [f"public unsafe partial struct {name}{bases}", "{", *lines, "}", ""]

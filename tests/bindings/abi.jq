# Turns clang's syntax tree of <ambit/ambit.h> into a C program that prints the ABI, a fact a line.
def fact(text; values): "    printf(\"\(text)\\n\"\(values | map(", (long long)" + .) | add // ""));";

"#include <ambit/ambit.h>\n#include <stdio.h>\nint main(void) {",
(("AMBIT_ALL_LAYERS", "AMBIT_NO_LIMIT") | fact("constant \(.) %lld"; [.])),
(.inner[] |
    if .kind == "EnumDecl" then
        .inner[] | select(.kind == "EnumConstantDecl") | .name | select(. != "AMBIT_API_VERSION") |
            fact("constant \(.) %lld"; [.])
    elif .name // "" | startswith("ambit_") | not then
        empty
    elif .kind == "FunctionDecl" then
        # The names show when two arguments of one type change places.
        [.inner[] | select(.kind == "ParmVarDecl").name] as $names |
            fact(["function", .name, .type.qualType] + $names | join(" "); [])
    elif .kind == "TypedefDecl" and (.type.qualType | startswith("struct ") | not) then
        fact("type \(.name) \(.type.qualType)"; [])
    elif .kind == "RecordDecl" and .completeDefinition then
        .name as $struct | fact("struct \($struct) %lld"; ["sizeof(\($struct))"]),
        (.inner[] | select(.kind == "FieldDecl") |
            fact("member \($struct) %lld \(.name) \(.type.qualType)";
                ["offsetof(\($struct), \(.name))"]))
    else
        empty
    end),
"}"

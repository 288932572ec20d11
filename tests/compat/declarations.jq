# Lists what a program can name in clang's JSON dump of the public headers, one declaration a line.
# A field and an enumerator come with their position, since initialisers and files depend on it.

def members:
  foreach (.inner // [])[] as $member (
    (if .tagUsed == "class" then "private" else "public" end);
    if $member.kind == "AccessSpecDecl" then $member.access else . end;
    if $member.kind == "FriendDecl" then ($member.inner // [])[] | select(.kind == "FunctionDecl")
    elif . != "private" and $member.name and ($member.isImplicit | not) then $member else empty end);

# A function gives one line for each number of arguments that it can be called with. One that is
# noexcept also gives those lines without that, since it serves wherever one that is not did.
def calls:
  [(.inner // [])[] | select(.kind == "ParmVarDecl")] as $parameters
  | (.type.qualType | sub("\\(.*\\)"; "(...)") | ., sub(" noexcept$"; "")) as $rest
  | range([$parameters[] | select(.init | not)] | length; ($parameters | length) + 1)
  | "\($rest), given (\($parameters[:.] | map(.type.qualType) | join(", ")))";

def declarations($scope):
  "\($scope)\(.name)" as $name
  | if .kind == "NamespaceDecl" or .kind == "EnumDecl" or .completeDefinition then
      select($name != "ambit::detail")
      | (if .kind == "NamespaceDecl" then empty else $name end),
        ([members] | (map(select(.kind == "FieldDecl" or .kind == "EnumConstantDecl")) | to_entries[]
           | "\($name)::\(.value.name), number \(.key + 1): \(.value.type.qualType)"),
         (.[] | declarations("\($name)::")))
    elif .kind | test("TemplateDecl$") then
      first(members | select(.name == ($name | split("::")[-1]))) | declarations($scope)
    elif .kind | test("Function|Method|Constructor|Conversion") then "\($name): \(calls)"
    elif .kind | test("VarDecl|TypeAlias") then "\($name): \(.type.qualType)"
    else empty end;

select(.name == "ambit") | declarations("")

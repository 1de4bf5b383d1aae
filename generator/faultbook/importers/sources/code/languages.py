"""What import knows about each programming language. Everything else treats the languages alike.

Each line of `nodes` names kinds of node in the language's tree-sitter grammar, then the role that they play,
then the paths to their parts, as `part=path,path`. A part without a path is the grammar's field of that name.
The steps of a path are a field, a kind of child, a child's index, `*` for every child, `.` for the node
itself, `..` for its parent, `..kind` for its parent if that is of this kind, `>` for its next sibling, and
`assigned` for the child after `=`.

    group        only holds other declarations, its `members`
    class        a class or an enum: `name`, `bases`, `members`; `parameters` and `arguments` if its header
                 is its constructor
    member       a member of an enum: `name`, `value` or `arguments`, and the `members` of its own body
    variable     a constant, a field, an assignment or a parameter: `name`, `value`, `type`
    constant     a variable that repeats the expression before it if it has no `value`, as in Go
    function     `name`, `parameters`, and the `members` of its body, or the `value` that is its body
    constructor  a function that may have `arguments` for its base class
    return       a `return` statement: `value`
    call         a call, or a literal of an object, struct or list: `name`, `arguments`
    pair         a key or a keyword with its value: `name`, `value`
    wrapper      an expression that only stands for its `value`, such as a cast
    choice       an expression such as `a ? b : c`, with its `alternatives`
    branch       an `if` statement, with the `members` of all its blocks
    operation    `left`, `operator`, `right`
    string       a string literal, with its `interpolations`
    strings      adjacent string literals
    reference    a name, which may have dots
    number, boolean, null

Any declaration may also have `annotations` and a `docstring`.
"""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Language:
    name: str
    suffixes: tuple[str, ...]
    grammar: str  # the function that returns it, as `module:function`
    placeholder_styles: tuple[str, ...]
    nodes: str
    doc_comments: tuple[str, ...] = ("/**",)  # how a comment starts that documents the declaration below it
    raw_strings: str = "(?!)"  # a pattern for the opening of a string whose backslashes are text
    has_dollar_names: bool = False  # whether `$name` in a string is an interpolation


PYTHON = Language(
    "Python",
    (".py",),
    "tree_sitter_python:language",
    ("{name}", "%s", "{}", "{0}"),
    doc_comments=("#:",),
    raw_strings="(?i)[bf]?r",
    nodes="""
    module,expression_statement,decorated_definition  group
    class_definition     class     bases=superclasses/identifier,superclasses/attribute members=body/*
                                   annotations=..decorated_definition/decorator/0
                                   docstring=body/0/string
    function_definition  function  parameters=parameters/* members=body/* docstring=body/0/string
    assignment           variable  name=left value=right docstring=../>/string
    default_parameter,typed_default_parameter  variable
    typed_parameter      variable  name=0
    return_statement     return    value=0
    call                 call      name=function arguments=arguments/*
    dictionary,tuple,list,expression_list  call  arguments=*
    pair                 pair      name=key
    keyword_argument     pair
    parenthesized_expression  wrapper  value=0
    lambda               function  parameters=parameters/* value=body
    conditional_expression  choice  alternatives=0,2
    if_statement         branch    members=consequence/*,elif_clause/consequence/*,else_clause/body/*
    binary_operator,boolean_operator  operation
    string               string    interpolations=interpolation/expression
    concatenated_string  strings
    identifier,attribute reference
    integer,float,unary_operator  number
    true,false           boolean
    none,list_splat,dictionary_splat  null
    """,
)

JAVA = Language(
    "Java",
    (".java",),
    "tree_sitter_java:language",
    ("{0}", "%s", "{}", "{name}"),
    nodes="""
    program,enum_body_declarations,field_declaration,constant_declaration,expression_statement  group
    class_declaration,enum_declaration,interface_declaration,record_declaration
                         class     bases=superclass/0 parameters=parameters/* members=body/*
                                   annotations=modifiers/*
    enum_constant        member    arguments=arguments/* annotations=modifiers/* members=body/*
    variable_declarator  variable  annotations=../modifiers/*
    formal_parameter     variable
    assignment_expression  variable  name=left value=right
    method_declaration   function  parameters=parameters/* members=body/* annotations=modifiers/*
    constructor_declaration  constructor  parameters=parameters/* members=body/*
    return_statement     return    value=0
    method_invocation    call      name=object,name arguments=arguments/*
    object_creation_expression  call  name=type arguments=arguments/*
    explicit_constructor_invocation  call  name=constructor arguments=arguments/*
    annotation,marker_annotation  call  arguments=arguments/*
    element_value_pair   pair      name=key
    parenthesized_expression,cast_expression  wrapper  value=-1
    ternary_expression   choice    alternatives=consequence,alternative
    if_statement         branch    members=consequence/*,alternative/*
    binary_expression    operation
    string_literal       string
    identifier,field_access  reference
    decimal_integer_literal,hex_integer_literal,unary_expression  number
    true,false           boolean
    null_literal         null
    """,
)

KOTLIN = Language(
    "Kotlin",
    (".kt",),
    "tree_sitter_kotlin:language",
    ("{0}", "%s", "{}", "{name}"),
    raw_strings='"""',
    has_dollar_names=True,
    nodes="""
    source_file          group
    companion_object     group     members=class_body/*
    class_declaration,object_declaration
                         class     members=class_body/*,enum_class_body/* annotations=modifiers/annotation/-1
                                   parameters=primary_constructor/class_parameters/*
                                   bases=delegation_specifiers/*/0
                                   arguments=delegation_specifiers/*/constructor_invocation/value_arguments/*
    enum_entry           member    name=identifier arguments=value_arguments/* members=class_body/*
                                   annotations=modifiers/annotation/-1
    property_declaration variable  name=variable_declaration/identifier annotations=modifiers/annotation/-1
                                   value=assigned,getter/function_body/assigned
    class_parameter,parameter  variable  name=identifier value=assigned
    function_declaration function  parameters=function_value_parameters/parameter value=function_body/assigned
                                   members=function_body/block/*
    secondary_constructor  constructor  parameters=function_value_parameters/parameter
                                   arguments=constructor_delegation_call/value_arguments/*
    return_expression    return    value=0
    call_expression,constructor_invocation  call  name=0 arguments=value_arguments/*
    value_argument       pair      name=-2 value=-1
    infix_expression     pair      name=0 value=-1
    parenthesized_expression  wrapper  value=0
    if_expression        choice    alternatives=1,2
    binary_expression    operation
    string_literal,multiline_string_literal  string  interpolations=interpolation/0
    identifier,navigation_expression  reference
    number_literal,unary_expression  number
    """,
)

GO = Language(
    "Go",
    (".go",),
    "tree_sitter_go:language",
    ("%s", "{name}", "{{name}}"),
    doc_comments=("//", "/*"),
    raw_strings="`",
    nodes="""
    source_file,const_declaration,var_declaration,var_spec_list,type_declaration,statement_list  group
    type_spec            class     parameters=type/field_declaration_list/*/name
    const_spec           constant  value=value/0
    var_spec             variable  value=value/0
    function_declaration function  parameters=parameters/*/name members=body/*
    return_statement     return    value=0/0
    call_expression      call      name=function arguments=arguments/*
    composite_literal    call      name=type arguments=body/*
    literal_value        call      arguments=*
    keyed_element        pair      name=key/0
    literal_element,parenthesized_expression,unary_expression  wrapper  value=0
    binary_expression    operation
    interpreted_string_literal,raw_string_literal  string
    identifier,selector_expression,iota  reference
    int_literal          number
    true,false           boolean
    nil                  null
    """,
)

TYPESCRIPT = Language(
    "TypeScript",
    (".ts", ".mts", ".cts"),
    "tree_sitter_typescript:language_typescript",
    ("{name}", "{{name}}", "${name}", "%s", "{0}", "icu"),
    nodes="""
    program,lexical_declaration,variable_declaration,expression_statement  group
    export_statement     group     members=declaration,value
    class_declaration,abstract_class_declaration,enum_declaration,internal_module
                         class     bases=class_heritage/extends_clause/value members=body/*
                                   annotations=decorator/0,..export_statement/decorator/0
    enum_assignment      member
    property_identifier  member    name=.
    variable_declarator,public_field_definition  variable
    required_parameter,optional_parameter  variable  name=pattern
    assignment_expression  variable  name=left value=right
    method_definition,function_declaration  function  parameters=parameters/* members=body/*
    arrow_function       function  parameters=parameters/*,parameter members=statement_block/* value=body
    return_statement     return    value=0
    call_expression      call      name=function arguments=arguments/*
    new_expression       call      name=constructor arguments=arguments/*
    object,array         call      arguments=*
    pair                 pair      name=key/0,key
    shorthand_property_identifier  pair  name=. value=.
    parenthesized_expression,as_expression,satisfies_expression,spread_element  wrapper  value=0
    ternary_expression   choice    alternatives=consequence,alternative
    if_statement         branch    members=consequence/*,alternative/0/*
    binary_expression    operation
    string,template_string  string  interpolations=template_substitution/0
    identifier,member_expression  reference
    number,unary_expression  number
    true,false           boolean
    null,undefined       null
    """,
)

# TypeScript's grammar for files with JSX reads all of JavaScript too.
TSX = replace(TYPESCRIPT, suffixes=(".tsx",), grammar="tree_sitter_typescript:language_tsx")
JAVASCRIPT = replace(TSX, name="JavaScript", suffixes=(".js", ".mjs", ".cjs", ".jsx"))

C_SHARP = Language(
    "C#",
    (".cs",),
    "tree_sitter_c_sharp:language",
    ("{}",),
    doc_comments=("///", "/**"),
    raw_strings=r'\$*(?:@|""")',
    nodes="""
    compilation_unit,namespace_declaration,file_scoped_namespace_declaration,declaration_list  group
    field_declaration,variable_declaration,expression_statement,preproc_if  group
    class_declaration,struct_declaration,record_declaration,enum_declaration
                         class     bases=base_list/0 members=body/* annotations=attribute_list/*
                                   parameters=parameter_list/*
                                   arguments=base_list/argument_list/*,base_list/0/argument_list/*
    enum_member_declaration  member  annotations=attribute_list/*
    variable_declarator,parameter  variable  value=assigned annotations=../../attribute_list/*
    property_declaration variable  annotations=attribute_list/*
    assignment_expression  pair    name=left/argument/0,left value=right
    method_declaration   function  parameters=parameters/* members=block/* value=arrow_expression_clause
                                   annotations=attribute_list/*
    constructor_declaration  constructor  parameters=parameters/* members=body/*
                                   arguments=constructor_initializer/argument_list/*
    return_statement     return    value=0
    invocation_expression  call    name=function arguments=arguments/*
    object_creation_expression,implicit_object_creation_expression
                         call      name=type,../../type arguments=argument_list/*,initializer_expression/*
    attribute            call      arguments=attribute_argument_list/*
    tuple_expression     call      arguments=*
    initializer_expression  pair   name=-2 value=-1
    argument,attribute_argument  pair  value=-1
    parenthesized_expression,cast_expression,arrow_expression_clause  wrapper  value=-1
    conditional_expression  choice  alternatives=consequence,alternative
    if_statement         branch    members=consequence/*,alternative/*
    binary_expression    operation
    string_literal,verbatim_string_literal,raw_string_literal,interpolated_string_expression
                         string    interpolations=interpolation/1
    identifier,member_access_expression  reference
    integer_literal,prefix_unary_expression  number
    boolean_literal      boolean
    null_literal         null
    """,
)

LANGUAGES = {
    suffix: language
    for language in (PYTHON, JAVA, KOTLIN, GO, TYPESCRIPT, TSX, JAVASCRIPT, C_SHARP)
    for suffix in language.suffixes
}

(comment) @comment
(expression_statement (string) @docstring)
(function_definition name: (identifier) @function)
(function_definition body: (_) @body)
(class_definition name: (identifier) @class)
(parameters (identifier) @parameter)
(dictionary_splat_pattern) @parameter
(default_parameter name: (identifier) @parameter)
(typed_parameter . (identifier) @parameter)
(typed_default_parameter name: (identifier) @parameter)
(assignment left: (identifier) @constant)
(assignment left: (attribute object: (identifier) @_self attribute: (identifier) @field) (#eq? @_self "self"))

(comment) @comment
(function_declaration name: (identifier) @function)
(method_declaration name: (field_identifier) @function)
(method_elem name: (field_identifier) @function)
(type_spec name: (type_identifier) @class)
(type_alias name: (type_identifier) @class)
(field_declaration name: (field_identifier) @field)
(const_spec name: (identifier) @constant)
(var_spec name: (identifier) @constant)

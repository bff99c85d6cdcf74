(line_comment) @comment
(block_comment) @comment
((attribute_item) @_tests . (mod_item) @comment (#eq? @_tests "#[cfg(test)]"))
(function_item name: (identifier) @function)
(function_signature_item name: (identifier) @function)
(macro_definition name: (identifier) @function)
(struct_item name: (type_identifier) @class)
(enum_item name: (type_identifier) @class)
(trait_item name: (type_identifier) @class)
(type_item name: (type_identifier) @class)
(field_declaration name: (field_identifier) @field)
(enum_variant name: (identifier) @field)
(const_item name: (identifier) @constant)
(static_item name: (identifier) @constant)

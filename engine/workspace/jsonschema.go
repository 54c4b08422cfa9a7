package workspace

import (
	"encoding/json"
	"reflect"
)

type object = map[string]any

// JSONSchema describes debatch.yaml for editors.
func JSONSchema() ([]byte, error) {
	root := schemaOf(reflect.TypeFor[Config]())
	root["$schema"], root["title"] = "http://json-schema.org/draft-07/schema#", FileName
	data, err := json.MarshalIndent(root, "", "  ")
	return append(data, '\n'), err
}

func schemaOf(t reflect.Type) object {
	var schema object
	switch t.Kind() {
	case reflect.Pointer:
		return schemaOf(t.Elem())
	case reflect.Bool:
		return object{"type": "boolean"}
	case reflect.String:
		return object{"type": []string{"string", "number", "boolean"}}
	case reflect.Slice:
		schema = object{"type": "array", "items": schemaOf(t.Elem())}
	case reflect.Map:
		schema = object{"type": "object", "additionalProperties": schemaOf(t.Elem())}
	case reflect.Struct:
		properties := object{}
		for name, field := range keysOf(t) {
			property := schemaOf(field.Type)
			property["description"] = field.Tag.Get("doc")
			properties[name] = property
		}
		schema = object{"type": "object", "properties": properties, "additionalProperties": false}
	default:
		return object{"type": "integer"}
	}
	switch t {
	case reflect.TypeFor[Names]():
		return object{"anyOf": []object{{"type": "string"}, schema}}
	case reflect.TypeFor[GroupKey]():
		return object{"anyOf": []object{schemaOf(reflect.TypeFor[Names]()), schema}}
	}
	return schema
}

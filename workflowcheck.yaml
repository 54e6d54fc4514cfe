# Functions that workflowcheck takes for non-deterministic because of caches and pools inside them.
decls:
  encoding/json.Unmarshal: false
  reflect.DeepEqual: false

# Functions that are deterministic, although workflowcheck cannot tell.
decls:
  # These keep caches and pools.
  encoding/json.Unmarshal: false
  reflect.DeepEqual: false
  # It ranges over a map to take maximums, which do not depend on the order.
  (github.com/windlass-dev/windlass/internal/rules/object.Marks).Merge: false

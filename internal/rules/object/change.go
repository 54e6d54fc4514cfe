package object

import "maps"

// ChangedSignal makes an object's workflow plan again.
const ChangedSignal = "changed"

// Change is the payload of ChangedSignal. All of it is optional.
type Change struct {
	// Cause is the object that changed, or whatever else prompted the signal.
	Cause string `json:"cause,omitempty"`
	// ResourceVersion is that object's version.
	ResourceVersion string `json:"resourceVersion,omitempty"`
	// Seen is how far the sender had read.
	Seen Marks `json:"seen,omitempty"`
}

// Marks holds, for each kind, a resourceVersion that a cache must have reached before it is trusted.
// Without any marks no cache is trusted.
type Marks map[string]uint64

// Merge returns marks that demand as much as both m and other.
func (m Marks) Merge(other Marks) Marks {
	if len(m) == 0 || len(other) == 0 {
		return nil
	}
	merged := maps.Clone(m)
	for kind, version := range other {
		merged[kind] = max(merged[kind], version)
	}
	return merged
}

// Request asks an activity to work on an object, as of the given marks or later.
type Request struct {
	Ref
	Seen Marks `json:"seen,omitempty"`
}

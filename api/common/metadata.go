package common

const (
	// EnvironmentLabel puts an object in an environment. Admission derives it from the namespace.
	EnvironmentLabel = "windlass.dev/environment"
	// TeamLabel names the team, as <group>--<team>, that an object belongs to.
	TeamLabel = "windlass.dev/team"
	// ZoneLabel names the zone that a record belongs to.
	ZoneLabel = "windlass.dev/zone"
	// OwnerLabel holds a digest of OwnerAnnotation, which is too long for a label.
	OwnerLabel = "windlass.dev/owner"

	// OwnerAnnotation names the object, as <kind>/<namespace>/<name>, that this one is derived from.
	// It stands in for an owner reference, which could neither cross namespaces nor survive a backup.
	OwnerAnnotation = "windlass.dev/owner"
	// OrphanAnnotation set to "true" lets a deletion finish although an outside system does not answer.
	OrphanAnnotation = "windlass.dev/orphan"
	// PausedAnnotation holds all writes for an object, in a Zone or in an Environment, except those that revoke.
	// Its value is the reason.
	PausedAnnotation = "windlass.dev/paused"

	// Finalizer holds an object until everything derived from it is gone.
	Finalizer = "windlass.dev/finalizer"
)

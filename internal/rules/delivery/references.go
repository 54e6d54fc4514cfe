package delivery

import (
	deliveryv1 "github.com/windlass-dev/windlass/api/delivery/v1"
	"github.com/windlass-dev/windlass/internal/rules/object"
)

// Labels holds, for each kind, the label of the objects that refer to one.
var Labels = map[string]string{
	"Component": ComponentLabel, "ComponentVersion": VersionLabel, "Release": ReleaseLabel, "Target": TargetLabel, "Registry": RegistryLabel,
}

// References returns what an object refers to.
func References(o object.Object) []object.Ref {
	to := func(kind string, ref deliveryv1.Ref) object.Ref {
		absolute := Absolute(ref, o.GetNamespace())
		return object.Ref{Kind: kind, Namespace: absolute.Namespace, Name: absolute.Name}
	}
	local := func(kind string, ref deliveryv1.LocalRef) object.Ref { return to(kind, deliveryv1.Ref{Name: ref.Name}) }
	switch o := o.(type) {
	case *deliveryv1.ComponentVersion:
		return []object.Ref{local("Component", o.Spec.ComponentRef)}
	case *deliveryv1.Release:
		return []object.Ref{to("ComponentVersion", o.Spec.ComponentVersionRef)}
	case *deliveryv1.Target:
		return []object.Ref{to("Registry", o.Spec.RenderRegistryRef)}
	case *deliveryv1.Profile:
		return []object.Ref{local("Release", o.Spec.ReleaseRef)}
	case *deliveryv1.ReleaseBinding:
		return []object.Ref{to("Target", o.Spec.TargetRef), local("Release", o.Spec.ReleaseRef)}
	case *deliveryv1.RegistryBinding:
		return []object.Ref{to("Target", o.Spec.TargetRef), local("Registry", o.Spec.RegistryRef)}
	case *deliveryv1.RenderTask:
		return []object.Ref{to("Registry", deliveryv1.Ref(o.Spec.Registry))}
	}
	return nil
}

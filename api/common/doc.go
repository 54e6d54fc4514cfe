// Package common holds the shapes and names that every Windlass API group shares.
//
// +kubebuilder:object:generate=true
package common

package v1

import (
	"encoding/json"
	"errors"
)

// GitLab's chart writes values, often without quotes, into manifests and into files that Ruby evaluates.
// Each type here admits only what stays text in all those places.

// DNSName is a host name, an IPv4 address or the name of an object.
// +kubebuilder:validation:MaxLength=253
// +kubebuilder:validation:Pattern=`^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$`
type DNSName string

// Word names a database, user, region, key or the like.
// +kubebuilder:validation:MaxLength=253
// +kubebuilder:validation:Pattern=`^[A-Za-z0-9_]([A-Za-z0-9_.@+/:=-]*[A-Za-z0-9_=])?$`
type Word string

// Bucket names an S3 bucket.
// +kubebuilder:validation:Pattern=`^[a-z0-9][a-z0-9.-]{1,61}[a-z0-9]$`
type Bucket string

// Text is one line without the characters <, >, # and \.
// +kubebuilder:validation:MaxLength=253
// +kubebuilder:validation:Pattern=`^[^\x00-\x1f<>#\\]*$`
type Text string

// Port is a TCP port.
// +kubebuilder:validation:Minimum=1
// +kubebuilder:validation:Maximum=65535
type Port int32

// Duration is a time span such as 168h.
// +kubebuilder:validation:MaxLength=32
// +kubebuilder:validation:Pattern=`^([0-9]+[hms])+$`
type Duration string

// Choice is true for all, false for none, or a list of names.
type Choice struct {
	All   bool     `json:"-"`
	Names []string `json:"-"`
}

// MarshalJSON writes the list if there is one, and else the boolean.
func (c Choice) MarshalJSON() ([]byte, error) {
	if c.Names != nil {
		return json.Marshal(c.Names)
	}
	return json.Marshal(c.All)
}

// UnmarshalJSON takes either form.
func (c *Choice) UnmarshalJSON(data []byte) error {
	if *c = (Choice{}); json.Unmarshal(data, &c.All) != nil && json.Unmarshal(data, &c.Names) != nil {
		return errors.New("a setting of spec.appConfig.omniauth must be true, false or a list of names")
	}
	return nil
}

// Package drift compares what a cluster file implies with what a cloud holds.
package drift

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/windlass-dev/windlass/internal/rules/cluster"
)

// Severity says how much a drift matters.
type Severity string

// The severities. None is that of a report without drift.
const (
	None     Severity = "none"
	Info     Severity = "info"
	Warning  Severity = "warning"
	Critical Severity = "critical"
)

// Severities lists those that a drift can have, the least first.
var Severities = []Severity{Info, Warning, Critical}

func (s Severity) rank() int { return slices.Index(Severities, s) }

// Type is a kind of resource.
type Type string

// The types.
const (
	Server        Type = "server"
	Network       Type = "network"
	Subnet        Type = "subnet"
	SecurityGroup Type = "security_group"
	LoadBalancer  Type = "load_balancer"
	Volume        Type = "volume"
	FloatingIP    Type = "floating_ip"
)

// Field is a property that is compared.
type Field string

// The fields.
const (
	Existence Field = "existence"
	Status    Field = "status"
	Flavor    Field = "flavor"
	Image     Field = "image"
	Networks  Field = "networks"
	Datastore Field = "datastore"
	Address   Field = "address"
	CIDR      Field = "cidr"
	Rule      Field = "rule"
	VIP       Field = "vip"
	Listeners Field = "listeners"
	Members   Field = "members"
	Size      Field = "size"
)

// critical lists the fields whose drift is. That of any other is a warning.
var critical = map[Type][]Field{
	Server:       {Status, Flavor, Image},
	Subnet:       {CIDR},
	LoadBalancer: {VIP, Listeners},
	Volume:       {Status},
}

// Resource is something in a cloud. A field that the cloud does not report is left out, and not compared.
type Resource struct {
	Type     Type
	Name, ID string
	Fields   map[Field]string
	// Rules maps a security group's ingress rules, as Ingress words them, to their ids.
	Rules map[string]string
	// Ours marks a resource that belongs to the cluster by its place, whatever its name.
	Ours bool
}

// Drift is one difference.
type Drift struct {
	Type         Type     `json:"resource_type"`
	ID           string   `json:"resource_id,omitempty"`
	Name         string   `json:"resource_name"`
	Field        Field    `json:"field"`
	Expected     string   `json:"expected"`
	Actual       string   `json:"actual"`
	Severity     Severity `json:"severity"`
	Reconcilable bool     `json:"reconcilable"`
	Message      string   `json:"message"`
	// RuleID is the rule whose deletion repairs the drift.
	RuleID string `json:"-"`
}

// Report is the drift of one cluster.
type Report struct {
	Cluster      string    `json:"cluster_name"`
	DetectedAt   time.Time `json:"detected_at"`
	Severity     Severity  `json:"overall_severity"`
	Reconcilable bool      `json:"reconcilable"`
	Summary      struct {
		Total        int `json:"total_drifts"`
		Critical     int `json:"critical_count"`
		Warning      int `json:"warning_count"`
		Info         int `json:"info_count"`
		Reconcilable int `json:"reconcilable_count"`
	} `json:"summary"`
	Drifts []Drift `json:"drifts"`
}

// NewReport sums up the drifts that are at least as severe as least, the worst first.
func NewReport(name string, now time.Time, drifts []Drift, least Severity) Report {
	r := Report{Cluster: name, DetectedAt: now, Severity: None, Drifts: []Drift{}}
	counts := map[Severity]*int{Critical: &r.Summary.Critical, Warning: &r.Summary.Warning, Info: &r.Summary.Info}
	for _, d := range drifts {
		if d.Severity.rank() < least.rank() {
			continue
		}
		r.Drifts = append(r.Drifts, d)
		*counts[d.Severity]++
		if d.Reconcilable {
			r.Summary.Reconcilable++
		}
	}
	slices.SortStableFunc(r.Drifts, func(a, b Drift) int { return cmp.Compare(b.Severity.rank(), a.Severity.rank()) })
	if r.Summary.Total = len(r.Drifts); r.Summary.Total > 0 {
		r.Severity, r.Reconcilable = r.Drifts[0].Severity, r.Summary.Reconcilable == r.Summary.Total
	}
	return r
}

const present, absent = "present", "absent"

// Compare returns the differences between the file and a cloud's resources, which may include other clusters'.
func Compare(config *cluster.Config, actual []Resource) (drifts []Drift) {
	left := slices.Clone(actual)
	for _, want := range expect(config) {
		i := slices.IndexFunc(left, want.matches)
		if i >= 0 {
			drifts = append(drifts, want.compare(left[i])...)
			left = slices.Delete(left, i, i+1)
		} else if !slices.ContainsFunc(drifts, func(d Drift) bool { return d.Field == Existence && d.Name == want.partOf }) {
			drifts = append(drifts, Drift{
				Type: want.Type, ID: want.ID, Name: want.Name, Field: Existence, Expected: present, Actual: absent,
				Severity: cmp.Or(want.ifMissing, Critical), Message: "is missing",
			})
		}
	}
	for _, got := range left {
		// A further dash means another cluster, whose name starts like this one's.
		if rest, named := strings.CutPrefix(got.Name, config.MachinePrefix()); got.Ours || named && !strings.Contains(rest, "-") {
			drifts = append(drifts, Drift{
				Type: got.Type, ID: got.ID, Name: got.Name, Field: Existence, Expected: absent, Actual: present,
				Severity: Warning, Message: "is not in the cluster file",
			})
		}
	}
	return drifts
}

// expectation is a resource that the file implies. With an ID it is found by that, and otherwise by name.
type expectation struct {
	Resource
	ifMissing Severity
	// partOf names the resource whose absence explains this one's.
	partOf string
	// prunable is set if the rules are known to be all that the module makes.
	prunable bool
}

func (e expectation) matches(got Resource) bool {
	return got.Type == e.Type && (e.ID != "" && got.ID == e.ID || e.ID == "" && got.Name == e.Name)
}

func (e expectation) compare(got Resource) (drifts []Drift) {
	differ := func(field Field, expected, actual, message string) Drift {
		d := Drift{Type: e.Type, ID: got.ID, Name: got.Name, Field: field, Expected: expected, Actual: actual, Severity: Warning, Message: message}
		if slices.Contains(critical[e.Type], field) {
			d.Severity = Critical
		}
		return d
	}
	for _, field := range slices.Sorted(maps.Keys(e.Fields)) {
		want := e.Fields[field]
		value, reported := got.Fields[field]
		among := (field == Networks || field == Datastore || field == Address) && slices.Contains(strings.Split(value, separator), want)
		if reported && want != "" && value != want && !among {
			drifts = append(drifts, differ(field, want, value, "has "+string(field)+" "+cmp.Or(value, "none")+", not "+want))
		}
	}
	if e.Rules == nil {
		return drifts
	}
	whole := true
	for _, rule := range slices.Sorted(maps.Keys(e.Rules)) {
		if _, found := got.Rules[rule]; !found {
			drifts, whole = append(drifts, differ(Rule, rule, absent, "lacks the rule "+rule)), false
		}
	}
	for _, rule := range slices.Sorted(maps.Keys(got.Rules)) {
		if _, wanted := e.Rules[rule]; !wanted {
			d := differ(Rule, absent, rule, "has the extra rule "+rule)
			// While a rule is lacking, the extra one may be its forerunner, and the only way in.
			d.Reconcilable, d.RuleID = whole && e.prunable, got.Rules[rule]
			drifts = append(drifts, d)
		}
	}
	return drifts
}

const separator = ", "

// List words several values of one field.
func List(values []string) string {
	return strings.Join(slices.Sorted(slices.Values(values)), separator)
}

// Adoptable returns the flavor fields of which every machine has one other flavor, and that flavor.
func Adoptable(config *cluster.Config, drifts []Drift) map[string]string {
	flavors := map[string][]string{}
	for _, machine := range config.Machines() {
		i := slices.IndexFunc(drifts, func(d Drift) bool { return d.Type == Server && d.Field == Flavor && d.Name == machine.Name })
		actual := ""
		if i >= 0 {
			actual = drifts[i].Actual
		}
		flavors[machine.FlavorPath] = append(flavors[machine.FlavorPath], actual)
	}
	adoptable := map[string]string{}
	for path, all := range flavors {
		if all = slices.Compact(all); len(all) == 1 && all[0] != "" {
			adoptable[path] = all[0]
		}
	}
	return adoptable
}

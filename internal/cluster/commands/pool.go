package commands

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/windlass-dev/windlass/internal/cmdline"
	"github.com/windlass-dev/windlass/internal/rules/cluster"
)

func poolCommand(a *app) *cobra.Command {
	add := poolEditCommand(a, "add", "Add a pool of workers", addPool)
	bindPoolFields(add.Flags())
	add.Flags().String("os", "linux", "linux or windows")
	update := poolEditCommand(a, "update", "Change a pool", updatePool)
	bindPoolFields(update.Flags())
	scale := poolEditCommand(a, "scale", "Change the number of a pool's machines", updatePool)
	scale.Flags().Int("count", 0, "the number of machines")
	cobra.CheckErr(errors.Join(add.MarkFlagRequired("flavor"), scale.MarkFlagRequired("count")))
	remove := poolEditCommand(a, "remove", "Remove a pool; the next deploy destroys its machines", removePool)
	return cmdline.Group("pool", "Work with further pools of workers", add, update, scale, remove, poolListCommand(a))
}

func bindPoolFields(flags *pflag.FlagSet) {
	flags.Int("count", 1, "the number of machines")
	flags.String("flavor", "", "the machines' flavor")
	flags.String("image", "", "the machines' image, if not the cluster's")
	flags.Int("boot-volume-size", 0, "the boot volume's size in GB")
	flags.StringArray("label", nil, "KEY=VALUE to set a node label, or KEY- to remove it")
	flags.StringArray("taint", nil, "KEY[=VALUE]:EFFECT; those given replace the pool's taints")
}

// poolEdit is one run of a command that changes a pool.
type poolEdit struct {
	name    string
	flags   *pflag.FlagSet
	compute cluster.Compute
	file    *cluster.File
}

func poolEditCommand(a *app, verb, short string, apply func(poolEdit) error) *cobra.Command {
	e := editor{app: a}
	return e.bind(&cobra.Command{
		Use:               verb + " [CLUSTER] POOL",
		Short:             short,
		Args:              cobra.RangeArgs(1, 2),
		ValidArgsFunction: a.completeCluster,
		RunE: func(command *cobra.Command, args []string) error {
			args, name := clusterAnd(args)
			return e.edit(command, args, parsed(func(config *cluster.Config, file *cluster.File) error {
				if provider := config.Infrastructure.Provider; verb == "add" && provider != cluster.ProviderOpenStack {
					return fmt.Errorf("only the provider openstack has pools, and this cluster's is %s", provider)
				}
				return apply(poolEdit{name, command.Flags(), config.Infrastructure.Compute, file})
			}))
		},
	})
}

func (p poolEdit) path() (string, error) {
	var names []string
	for _, pool := range p.compute.AllPools() {
		if names = append(names, pool.Name); pool.Name == p.name {
			return pool.Path, nil
		}
	}
	return "", fmt.Errorf("there is no pool %s; %s", p.name, cmp.Or(cluster.DidYouMean(p.name, names), "windlass cluster pool list shows them"))
}

func addPool(p poolEdit) error {
	if _, err := p.path(); err == nil {
		return fmt.Errorf("there is a pool %s already; windlass cluster pool update changes it", p.name)
	}
	path, known := map[string]string{
		"linux":   cluster.Index(cluster.PathPools, len(p.compute.Pools)),
		"windows": cluster.Index(cluster.PathWindowsPools, len(p.compute.WindowsPools)),
	}[p.flags.Lookup("os").Value.String()]
	if !known {
		return cmdline.UsageError("--os must be linux or windows")
	}
	if err := assign(p.file, path+".", []string{"name=" + p.name, "count=1"}); err != nil {
		return err
	}
	return p.applyFlags(path)
}

func updatePool(p poolEdit) error {
	path, err := p.path()
	if err != nil {
		return err
	}
	return p.applyFlags(path)
}

func removePool(p poolEdit) error {
	path, err := p.path()
	if err != nil {
		return err
	}
	return p.file.Unset(path)
}

// applyFlags writes the flags that were given, and leaves the pool's other fields alone.
func (p poolEdit) applyFlags(path string) error {
	var errs []error
	p.flags.Visit(func(flag *pflag.Flag) {
		switch list, _ := flag.Value.(pflag.SliceValue); flag.Name {
		case "count", "flavor", "image":
			errs = append(errs, p.file.Assign(path+"."+flag.Name+"="+flag.Value.String()))
		case "boot-volume-size":
			errs = append(errs, p.file.Assign(path+".boot_volume.size="+flag.Value.String()))
		case "label":
			errs = append(errs, p.setLabels(path+".labels", list.GetSlice()))
		case "taint":
			errs = append(errs, p.setTaints(path+".taints", list.GetSlice()))
		}
	})
	return errors.Join(errs...)
}

func (p poolEdit) setLabels(path string, labels []string) (err error) {
	for _, label := range labels {
		if key, value, sets := strings.Cut(label, "="); sets && key != "" {
			err = p.file.Set(cluster.Join(path, key), value)
		} else if key, removes := strings.CutSuffix(label, "-"); removes && key != "" {
			err = p.file.Unset(cluster.Join(path, key))
		} else {
			err = cmdline.UsageError("--label must be KEY=VALUE or KEY-")
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p poolEdit) setTaints(path string, given []string) error {
	var taints []cluster.Taint
	for _, taint := range given {
		pair, effect, found := strings.Cut(taint, ":")
		key, value, _ := strings.Cut(pair, "=")
		if !found || key == "" || effect == "" {
			return cmdline.UsageError("--taint must be KEY[=VALUE]:EFFECT, such as gpu=true:NoSchedule")
		}
		taints = append(taints, cluster.Taint{Key: key, Value: value, Effect: effect})
	}
	return p.file.Set(path, taints)
}

func poolListCommand(a *app) *cobra.Command {
	type entry struct {
		Name   string `json:"name"`
		OS     string `json:"os"`
		Count  int    `json:"count"`
		Flavor string `json:"flavor"`
	}
	var output format
	command := &cobra.Command{
		Use:   "list [CLUSTER]",
		Short: "List the pools",
		RunE: func(command *cobra.Command, args []string) error {
			c, err := a.open(args)
			if err != nil {
				return err
			}
			all := []entry{}
			for _, pool := range c.config.Infrastructure.Compute.AllPools() {
				system := "linux"
				if pool.Windows {
					system = "windows"
				}
				all = append(all, entry{pool.Name, system, pool.Count, pool.Flavor})
			}
			return output.print(command, all, func(out io.Writer) {
				row(out, "POOL", "OS", "COUNT", "FLAVOR")
				for _, pool := range all {
					row(out, pool.Name, pool.OS, strconv.Itoa(pool.Count), pool.Flavor)
				}
			})
		},
	}
	output.bind(command)
	return a.onCluster(command)
}

package tasks

import (
	"errors"
	"fmt"
	"maps"
	"strconv"
	"strings"
)

// MaxShards is the most parts that a run can be cut into.
const MaxShards = 100_000

// Shard is part Index, from 1, of a run that is cut into Count parts.
type Shard struct{ Index, Count int }

// Whole returns the shard that is all of a run.
func Whole() Shard { return Shard{1, 1} }

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

// MarshalText writes "i/n".
func (s Shard) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads "i/n".
func (s *Shard) UnmarshalText(text []byte) error {
	before, after, _ := strings.Cut(string(text), "/")
	index, errIndex := strconv.Atoi(strings.TrimSpace(before))
	count, errCount := strconv.Atoi(strings.TrimSpace(after))
	if errIndex != nil || errCount != nil || index < 1 || index > count || count > MaxShards {
		return fmt.Errorf("a shard is i/n, such as 2/4, with i from 1 to n and n at most %d", MaxShards)
	}
	*s = Shard{index, count}
	return nil
}

// Of returns the shard's batches. They are dealt out in turn, since neighbours tend to cost alike.
func (s Shard) Of(batches []Batch) (own []Batch) {
	for i := s.Index - 1; i < len(batches); i += s.Count {
		own = append(own, batches[i])
	}
	return own
}

// Merge unites the records of all the shards of one run, given in any order.
// A shard that is missing, repeated, unfinished or of another run is an error.
func Merge(logs ...*Log) (Records, error) {
	if len(logs) == 0 {
		return nil, errors.New("there is no shard to merge")
	}
	first, byIndex, records := logs[0], map[int]*Log{}, Records{}
	for _, log := range logs {
		if what := differences(first.Run, log.Run); what != "" {
			return nil, fmt.Errorf("%s is of another run than %s: they differ in %s", log.Name, first.Name, what)
		}
		if log.Shard.Count != first.Shard.Count {
			return nil, fmt.Errorf("%s is shard %v, which does not go with shard %v in %s", log.Name, log.Shard, first.Shard, first.Name)
		}
		if other := byIndex[log.Shard.Index]; other != nil {
			return nil, fmt.Errorf("shard %v is repeated: in %s and in %s", log.Shard, other.Name, log.Name)
		}
		if len(log.Records) != log.Tasks {
			return nil, fmt.Errorf("%s is unfinished: shard %v has %d results, not %d; run it again with this file as its log",
				log.Name, log.Shard, len(log.Records), log.Tasks)
		}
		byIndex[log.Shard.Index] = log
		maps.Copy(records, log.Records)
	}
	for index := 1; index <= first.Shard.Count; index++ {
		if byIndex[index] == nil {
			return nil, fmt.Errorf("shard %v is missing; %d of the %d are given", Shard{index, first.Shard.Count}, len(logs), first.Shard.Count)
		}
	}
	return records, nil
}

package render

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"gitvow/cmd/internal/audit"
	"gitvow/findings"
)

// chart is a bar chart whose bars are stacks.
type chart struct {
	Title, Caption, Empty string
	Series                []string // also the names of their CSS classes
	labels                []string
	counts                [][]int // by bar, then by series
}

func (c *chart) addBar(label string) {
	c.labels, c.counts = append(c.labels, label), append(c.counts, make([]int, len(c.Series)))
}

// interval is the stretch of time that one bar stands for.
type interval struct {
	name, layout string
	upToDays     float64
	start        func(year int, month time.Month, day int, weekday time.Weekday) (int, time.Month, int)
	step         [3]int // years, months, days
}

var intervals = []interval{
	{"day", "2 Jan", 31, func(y int, m time.Month, d int, _ time.Weekday) (int, time.Month, int) { return y, m, d }, [3]int{0, 0, 1}},
	{"week", "2 Jan", 200, func(y int, m time.Month, d int, w time.Weekday) (int, time.Month, int) { return y, m, d - (int(w)+6)%7 }, [3]int{0, 0, 7}},
	{"month", "Jan 2006", 1200, func(y int, m time.Month, _ int, _ time.Weekday) (int, time.Month, int) { return y, m, 1 }, [3]int{0, 1, 0}},
	{"year", "2006", 0, func(y int, _ time.Month, _ int, _ time.Weekday) (int, time.Month, int) { return y, 1, 1 }, [3]int{1, 0, 0}},
}

func decisionsOverTime(reports []Report) *chart {
	c := &chart{Title: "Decisions over time", Empty: "No decisions are on record."}
	c.Series = []string{
		string(findings.Accept), string(audit.Approved), string(findings.Decline), string(findings.Refer),
		string(findings.Open), string(uncounted),
	}
	type event struct {
		at     time.Time
		series int
	}
	var charted []event
	// A commit can claim any date, and one far ahead would stretch the chart without end.
	add := func(at time.Time, series string) {
		if index := slices.Index(c.Series, series); index >= 0 {
			at = slices.MinFunc([]time.Time{at, reports[0].Now.AddDate(1, 0, 0)}, time.Time.Compare)
			charted = append(charted, event{at.Local(), index})
		}
	}
	for _, r := range reports {
		for _, d := range r.countedDecisions() {
			add(d.Commit.At, string(d.as))
		}
		for _, item := range r.Items {
			if item.Status == audit.Approved && len(item.Approvals) > 0 {
				add(cmp.Or(item.Approvals[0].At, item.Commit.At), string(audit.Approved))
			}
		}
	}
	if len(charted) == 0 {
		return c
	}
	slices.SortFunc(charted, func(a, b event) int { return a.at.Compare(b.at) })
	first, last := charted[0].at, charted[len(charted)-1].at
	if week := last.AddDate(0, 0, -6); week.Before(first) {
		first = week
	}
	each := intervals[slices.IndexFunc(intervals, func(i interval) bool { return i.upToDays == 0 || last.Sub(first).Hours()/24 <= i.upToDays })]
	c.Caption = "Answers and approved findings each " + each.name + ". An uncounted accept settles nothing here"
	year, month, date := each.start(first.Year(), first.Month(), first.Day(), first.Weekday())
	next := time.Date(year, month, date, 0, 0, 0, 0, first.Location())
	for _, e := range charted {
		for !e.at.Before(next) {
			c.addBar(next.Format(each.layout))
			next = next.AddDate(each.step[0], each.step[1], each.step[2])
		}
		c.counts[len(c.counts)-1][e.series]++
	}
	return c
}

func debtByAge(reports []Report) *chart {
	c := &chart{
		Title: "Open debt by age", Caption: "Findings not settled, by their age",
		Empty:  "Nothing is waiting for an answer.",
		Series: []string{string(audit.Open), string(audit.Referred), string(audit.Unanswered), "other"},
	}
	limits := []float64{7, 30, 91, 365}
	for _, label := range []string{"Under a week", "1–4 weeks", "1–3 months", "3–12 months", "Over a year"} {
		c.addBar(label)
	}
	for _, r := range reports {
		for _, item := range r.itemsIn(outstanding) {
			since := item.Commit.At
			if life := r.life(item); life != nil {
				since = life.Landed.At
			}
			bar, _ := slices.BinarySearch(limits, r.Now.Sub(since).Hours()/24)
			series := slices.Index(c.Series, string(item.Status))
			if series < 0 {
				series = len(c.Series) - 1
			}
			c.counts[bar][series]++
		}
	}
	return c
}

// The plot's edges, in the units of the page's SVG.
const plotLeft, plotRight, plotTop, plotBottom = 44.0, 512.0, 16.0, 176.0

// drawing is a chart laid out.
type drawing struct {
	Boxes                []box
	Grid, Labels, Totals []mark
}

type box struct {
	X, Y, Width, Height float64
	Series, Title       string
}

type mark struct {
	X, Y float64
	Text string
}

// Drawing lays the chart out, or returns nil if it has nothing to show.
func (c *chart) Drawing() *drawing {
	const mostLabels, mostTotals, widestBar = 7, 14, 56
	highest := 0
	for _, bar := range c.counts {
		highest = max(highest, total(bar))
	}
	if highest == 0 {
		return nil
	}
	d, step := new(drawing), gridStep(highest)
	unit := (plotBottom - plotTop) / float64((highest+step-1)/step*step)
	for n := 0; n < highest+step; n += step {
		d.Grid = append(d.Grid, mark{plotLeft, plotBottom - unit*float64(n), strconv.Itoa(n)})
	}
	slot := (plotRight - plotLeft) / float64(len(c.counts))
	width := min(slot*0.75, widestBar)
	for i, bar := range c.counts {
		middle, y := plotLeft+slot*(float64(i)+0.5), plotBottom
		for series, n := range bar {
			y -= unit * float64(n)
			if n > 0 {
				d.Boxes = append(d.Boxes, box{middle - width/2, y, width, unit * float64(n), c.Series[series], c.labels[i] + ": " + strconv.Itoa(n) + " " + c.Series[series]})
			}
		}
		if i%((len(c.counts)+mostLabels-1)/mostLabels) == 0 {
			d.Labels = append(d.Labels, mark{middle, plotBottom + 18, c.labels[i]})
		}
		if len(c.counts) <= mostTotals && total(bar) > 0 {
			d.Totals = append(d.Totals, mark{middle, y - 4, strconv.Itoa(total(bar))})
		}
	}
	return d
}

func total(counts []int) (sum int) {
	for _, n := range counts {
		sum += n
	}
	return sum
}

// gridStep returns the smallest round number of which five reach highest.
func gridStep(highest int) int {
	for power := 1; ; power *= 10 {
		for _, step := range [...]int{power, 2 * power, 5 * power} {
			if 5*step >= highest {
				return step
			}
		}
	}
}

package main

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/lncast/lncast/bench"
	"github.com/lncast/lncast/models/study"
)

func imageFormat(path string) string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))
}

// drawRoofline draws a panel for each number of threads, with the cases that have both FLOPs and bytes.
func drawRoofline(w io.Writer, format string, report benchReport) error {
	const width, height = 720, 380 // of a panel, in points
	panels := len(report.rooflines)
	image, err := draw.NewFormattedCanvas(width, vg.Length(height*panels), format)
	if err != nil {
		return err
	}
	tiles := draw.Tiles{Rows: panels, Cols: 1, PadTop: 8, PadBottom: 8, PadLeft: 8, PadRight: 8, PadY: 16}
	for i, roofline := range report.rooflines {
		p, err := rooflinePanel(roofline, report)
		if err != nil {
			return err
		}
		p.Draw(tiles.At(draw.New(image), 0, i))
	}
	_, err = image.WriteTo(w)
	return err
}

func rooflinePanel(roofline bench.Roofline, report benchReport) (*plot.Plot, error) {
	p := newPlot("FLOPs per byte", "GFLOP/s")
	p.Title.Text = fmt.Sprintf("%s, %s, %s", bench.Processor(), report.isa, counted(roofline.Threads, "thread"))
	p.Title.TextStyle.Font.Variant, p.Legend.TextStyle.Font.Variant, p.Legend.TextStyle.Font.Size = "Sans", "Sans", 8
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Scale, axis.Tick.Marker = plot.LogScale{}, plot.LogTicks{Prec: -1}
	}

	var names []string
	points, left, right := map[string]plotter.XYs{}, 0.05, 1000.0
	for _, c := range report.results {
		if c.threads == roofline.Threads && c.flops > 0 && c.bytes > 0 {
			intensity := c.flops / c.bytes
			points[c.name] = append(points[c.name], plotter.XY{X: intensity, Y: c.flops / c.Seconds / 1e9})
			names, left, right = append(names, c.name), min(left, intensity/2), max(right, 2*intensity)
		}
	}
	peak := roofline.FLOPs / 1e9
	for i, level := range roofline.Levels {
		slope := level.Bandwidth / 1e9
		ridge := min(max(peak/slope, left), right)
		var corners plotter.XYs
		for _, x := range []float64{left, ridge, right} {
			corners = append(corners, plotter.XY{X: x, Y: min(peak, slope*x)})
		}
		roof, err := plotter.NewLine(corners)
		if err != nil {
			return nil, err
		}
		roof.Color, roof.Width = lineColour(i, study.Line{}), 1.3
		p.Add(roof)
		p.Legend.Add(fmt.Sprintf("%s, %.0f GB/s", level.Name, slope), roof)
	}
	for i, name := range slices.Compact(names) {
		dots, err := plotter.NewScatter(points[name])
		if err != nil {
			return nil, err
		}
		dots.Color, dots.Shape, dots.Radius = lineColour(i, study.Line{}), plotutil.Shape(i), 3.5
		p.Add(dots)
		p.Legend.Add(name, dots)
	}
	p.Y.Max = max(p.Y.Max, 1.5*peak)
	return p, nil
}

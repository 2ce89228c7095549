package cpu

import (
	"github.com/kindred-mt/kindred/kernels"
	"github.com/kindred-mt/kindred/tensor"
)

// Gather implements [tensor.LayerOps].
func (d *Device) Gather(dst, table, ids tensor.Tensor) {
	dst.MustBe("Gather", ids.Len(), table.Cols())
	out, rows, which := matrix(dst), stored(table), row[int32]("Gather", ids, dst.Rows())
	d.eachRow(&out, func(w *kernels.Workspace, i int) { out.Set(i, w.ReadStored(&rows, int(which[i]))) })
	if tensor.StoredSize(table.DType(), table.Rows(), table.Cols()) > largeWeights {
		evict(table)
	}
}

// Scatter implements [tensor.ElementOps].
func (d *Device) Scatter(dst, x, rows tensor.Tensor) {
	const lead = 2 // the prefetch distance, in rows
	x.MustBe("Scatter", rows.Len(), dst.Cols())
	out, in, which := matrix(dst), matrix(x), row[int32]("Scatter", rows, x.Rows())
	d.eachRow(&in, func(_ *kernels.Workspace, i int) {
		if i+lead < len(which) {
			rowsOf(&out, int(which[i+lead]), 1).Fetch()
		}
		to, from := rowsOf(&out, int(which[i]), 1), rowsOf(&in, i, 1)
		to.CopyFrom(&from)
	})
}

// GatherGrad implements [tensor.LayerOps]. Each row of the table belongs to one
// task, which adds to it in the order of the batch.
func (d *Device) GatherGrad(dTable tensor.Grad, dy, ids tensor.Tensor) {
	if !dTable.Exists() {
		return
	}
	rows, in, which := matrix(dTable.Tensor), matrix(dy), row[int32]("GatherGrad", ids, dy.Rows())
	if dTable.Fresh {
		d.Clear(dTable.Tensor)
	}
	tasks := d.pool.Threads()
	d.pool.For(tasks, func(worker, task int) {
		w := d.pool.Workspace(worker)
		for i, id := range which {
			if int(id)%tasks == task {
				give(w, kernels.Target{Matrix: rows, Accumulate: true}, int(id), w.Read(&in, i))
			}
		}
	})
}

<h1>Errand</h1>

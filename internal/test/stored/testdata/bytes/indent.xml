 <Outline>
 	<Point>
 		<X>1</X>
 		<Y>2</Y>
 	</Point>
 </Outline>